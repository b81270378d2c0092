package dev.sparrow.runtime.testing;

import dev.sparrow.data.internal.synthetic.SyntheticShop;
import dev.sparrow.runtime.Trainer;
import java.nio.file.Path;
import java.util.List;

/** A small shop's events and catalogue, on which an epoch is about 30 steps. */
public record ShopEvents(Path events, Path items) {
    public static ShopEvents in(Path folder) {
        var files = new ShopEvents(folder.resolve("events.csv"), folder.resolve("items.csv"));
        var shop = new SyntheticShop(300, 800, 1);
        shop.writeEvents(9000, files.events);
        shop.writeItems(files.items);
        return files;
    }

    public Trainer trainer(String... settings) {
        Trainer trainer = Trainer.on(events).events("user", "item").time("time").items(items);
        return ClusterRuns.with(
                trainer.set("tables.default.dim", "16")
                        .set("train.batch-size", "256")
                        .set("store.threads", "2"),
                List.of(settings));
    }
}
