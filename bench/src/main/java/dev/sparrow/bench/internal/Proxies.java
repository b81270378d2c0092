package dev.sparrow.bench.internal;

import dev.sparrow.embedding.internal.cache.RowStore;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.UnaryOperator;

/** Puts a measurement between a run and its parts. */
final class Proxies {
    private Proxies() {}

    /** The same object, but for what one of its methods returns. */
    static <T> T intercept(Class<T> type, T real, String name, UnaryOperator<Object> change) {
        return type.cast(
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) -> {
                    Object result = method.invoke(real, arguments);
                    return method.getName().equals(name) ? change.apply(result) : result;
                }));
    }

    static RowStore ofStripes(RowStore store, UnaryOperator<RowStore.Stripe> change) {
        return intercept(
                RowStore.class,
                store,
                "stripes",
                stripes -> ((List<?>) stripes)
                        .stream().map(RowStore.Stripe.class::cast).map(change).toList());
    }
}
