package dev.sparrow.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.data.internal.synthetic.SyntheticShop;
import dev.sparrow.model.Recommender;
import dev.sparrow.model.internal.retrieval.IndexBuilder;
import dev.sparrow.model.internal.retrieval.RetrievalModel;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.runtime.testing.ShopEvents;
import java.nio.file.Path;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A catalogue that is too large to scan, at a small scale. */
class ItemIndexTest {
    private static final int ITEMS = 20_000;

    @TempDir
    static Path folder;

    private static Path exact;
    private static Path indexed;

    @BeforeAll
    static void export() {
        var files = new ShopEvents(folder.resolve("events.csv"), folder.resolve("items.csv"));
        var shop = new SyntheticShop(1000, ITEMS, 1);
        shop.writeEvents(20_000, files.events());
        shop.writeItems(files.items());
        files.trainer("train.epochs=1").train(folder.resolve("model"));
        exact = export("exact", IndexBuilder.usual(_ -> {}));
        indexed = export("indexed", new IndexBuilder(16_000, ITEMS / 2, 2, _ -> {}));
    }

    @Test
    void theIndexFindsNearlyAllOfTheExactTop() {
        try (var all = Recommender.open(exact);
                var some = Recommender.open(indexed)) {
            long found = IntStream.range(0, 100)
                    .mapToObj(user -> "u" + user)
                    .mapToLong(user -> some.forUser(user).top(10).stream()
                            .filter(all.forUser(user).top(10)::contains)
                            .count())
                    .sum();
            assertThat(found).isGreaterThan(950);
        }
        assertThat(indexed.toFile().length()).isGreaterThan(exact.toFile().length() + 100L * ITEMS);
    }

    @Test
    void aFilterThatLetsFewThroughStillGetsAllOfThem() {
        Predicate<String> rare = item -> item.endsWith("777");
        try (var all = Recommender.open(exact);
                var some = Recommender.open(indexed)) {
            assertThat(some.forUser("u1").keepSeen().where(rare).top(50))
                    .hasSize(20)
                    .isEqualTo(all.forUser("u1").keepSeen().where(rare).top(50));
        }
    }

    @Test
    void theThreadsThatBuildItChangeNoByte() {
        assertThat(export("again", new IndexBuilder(16_000, ITEMS / 2, 1, _ -> {})))
                .hasSameBinaryContentAs(indexed);
    }

    private static Path export(String name, IndexBuilder index) {
        try (var saved = SavedModel.open(folder.resolve("model"))) {
            RetrievalModel.export(saved, folder.resolve("model"), 32, folder.resolve(name), index);
        }
        return folder.resolve(name);
    }
}
