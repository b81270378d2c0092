package dev.sparrow.serve.internal;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.encoding.UnscorableRowException;
import dev.sparrow.model.internal.follow.CurrentModel;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Takes each request to its route, and each failure to a reply in JSON. */
final class Router extends Handler.Abstract {
    /** With the budget of bodies used up, a client that has kept the server waiting this long is cut off. */
    private static final Duration SLOW_CLIENT = Duration.ofSeconds(1);

    private record Models(List<String> models) {}

    private record Alive(String status) {}

    private record Ready(boolean ready) {}

    private final ServerOptions options;
    private final CurrentModel<ServedModel> current;
    private final ScoringQueue queue;
    private final ServerMeters meters;
    private final Consumer<String> log;
    private final Map<String, Route> routes;
    private final BodyBudget budget = new BodyBudget(ServerLimits.bodiesBytes(), SLOW_CLIENT);
    private final SpareArrays arrays = new SpareArrays();

    Router(
            ServerOptions options,
            CurrentModel<ServedModel> current,
            ScoringQueue queue,
            ServerMeters meters,
            Consumer<String> log) {
        this.options = options;
        this.current = current;
        this.queue = queue;
        this.meters = meters;
        this.log = log;
        routes = Arrays.stream(Route.values())
                .collect(Collectors.toMap(route -> route.pathFor(options.name()), route -> route));
        meters.gauge("ready", "1 if requests can be scored", () -> isReady() ? 1 : 0);
        meters.gauge("waiting", "Requests that wait for a thread", queue::waiting);
        meters.gauge("body.bytes", "The memory of the bodies in flight", budget::used);
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        Optional<Route> route =
                Optional.ofNullable(routes.get(request.getHttpURI().getDecodedPath()));
        var exchange = new Exchange(
                request,
                response,
                callback,
                budget,
                arrays,
                status -> meters.replied(route, status, System.nanoTime() - request.getHeadersNanoTime()));
        try {
            if (route.filter(Route::isProbe).isEmpty()) {
                Gate.check(options.access(), request);
            }
            Route known = route.orElseThrow(this::noSuchPath);
            if (!known.takes(request.getMethod())) {
                response.getHeaders().put(HttpHeader.ALLOW, known.method());
                throw new Refusal(HttpStatus.METHOD_NOT_ALLOWED_405, "This path takes only " + known.method() + ".");
            }
            answer(known, request, exchange);
        } catch (Refusal refusal) {
            exchange.reply(refusal.reply());
        }
        return true;
    }

    private void answer(Route route, Request request, Exchange exchange) {
        boolean ready = isReady();
        int readiness = ready ? HttpStatus.OK_200 : HttpStatus.SERVICE_UNAVAILABLE_503;
        switch (route) {
            case PREDICT, RECOMMEND -> score(route, request, exchange);
            case MODEL -> exchange.reply(Reply.json(readiness, ModelStatus.of(options.name(), ready, current.peek())));
            case MODELS -> exchange.reply(Reply.json(HttpStatus.OK_200, new Models(List.of(options.name()))));
            case METRICS -> exchange.reply(meters.scrape());
            case OPENAPI -> exchange.reply(description());
            case READY -> exchange.reply(Reply.json(readiness, new Ready(ready)));
            case LIVE, ROOT -> exchange.reply(Reply.json(HttpStatus.OK_200, new Alive("alive")));
        }
    }

    private void score(Route route, Request request, Exchange exchange) {
        Route own = current.peek()
                .map(ServedModel::route)
                .orElseThrow(() -> new Refusal(HttpStatus.SERVICE_UNAVAILABLE_503, "The model has no version yet."));
        if (own != route) {
            throw Refusal.badRequest("This model does not " + Wording.spelling(route) + ". Use POST "
                    + own.pathFor(options.name()) + ".");
        }
        String encoding = request.getHeaders().get(HttpHeader.CONTENT_ENCODING);
        if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
            throw new Refusal(HttpStatus.UNSUPPORTED_MEDIA_TYPE_415, "Send the body with no Content-Encoding.");
        }
        queue.requireRoom();
        exchange.readThen(options.limits().bodyBytes(), this::replyTo);
    }

    private Reply replyTo(Body body) {
        try {
            return queue.run(() -> current.use(model -> model.orElseThrow().answer(body)));
        } catch (Refusal refusal) {
            return refusal.reply();
        } catch (UnscorableRowException e) {
            return Reply.badRow(e);
        } catch (BadInputException e) {
            return Reply.error(HttpStatus.BAD_REQUEST_400, String.valueOf(e.getMessage()));
        } catch (RuntimeException | Error e) {
            var trace = new StringWriter();
            e.printStackTrace(new PrintWriter(trace));
            log.accept("A request failed: " + trace);
            return Reply.error(HttpStatus.INTERNAL_SERVER_ERROR_500, "The server failed. Its log says why.");
        }
    }

    private boolean isReady() {
        return current.peek().isPresent();
    }

    private Refusal noSuchPath() {
        return new Refusal(
                HttpStatus.NOT_FOUND_404,
                "There is nothing at this path. The model is at " + Route.MODEL.pathFor(options.name()) + ", and "
                        + Route.OPENAPI.template() + " describes all routes.");
    }

    private static Reply description() {
        try (InputStream json = requireNonNull(Router.class.getResourceAsStream("openapi.json"))) {
            return new Reply(HttpStatus.OK_200, Reply.JSON, ByteBuffer.wrap(json.readAllBytes()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
