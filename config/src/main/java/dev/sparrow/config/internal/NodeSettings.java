package dev.sparrow.config.internal;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** What a node makes of a run's settings and its own. */
public final class NodeSettings {
    /** These describe the machine. All others shape the model or the plan, and so are the run's to choose. */
    private static final List<String> OWN = List.of(
            "cluster",
            "metrics",
            "device",
            "devices",
            "train.threads",
            "store.directory",
            "store.threads",
            "store.direct-io",
            "store.l2-size");

    /**
     * A node's place in a run.
     *
     * @param nodes how many the run asked for
     * @param neighbours how many of the run's nodes are on this machine, this one included
     * @param neighbour its place among those
     */
    public record Seat(int rank, int nodes, int neighbour, int neighbours) {}

    private NodeSettings() {}

    /** A line for each setting that the node was given, that is the run's to choose, and that the run chose otherwise. */
    public static List<String> conflicts(Overrides node, Config run) {
        Config given = node.given();
        for (String path : OWN) {
            given = given.withoutPath(path);
        }
        return given.entrySet().stream()
                .map(Map.Entry::getKey)
                .sorted()
                .filter(key -> !textOf(node.given(), key).equals(textOf(run, key)))
                .map(key -> Wording.printable(key + " is " + textOf(node.given(), key) + " on the node, but "
                        + textOf(run, key) + " in the run"))
                .toList();
    }

    /** The run's settings with this node's devices only, and its share of the machine's cores and memory. */
    public static Settings of(Overrides node, Config run, Seat seat) {
        Config base = run.withoutPath("cluster").withoutPath("metrics");
        List<ConfigValue> own = node.given().hasPath("devices")
                ? devicesOf(node.settings().tree().toConfig())
                : dealt(devicesOf(run), seat);
        // Listing the neighbours' devices too divides whatever is automatic among them.
        List<Object> onMachine = Collections.nCopies(seat.neighbours(), own).stream()
                .flatMap(List::stream)
                .map(ConfigValue::unwrapped)
                .toList();
        Config merged =
                node.given().withFallback(base).withValue("devices", ConfigValueFactory.fromIterable(onMachine));
        if (merged.getString("train.threads").equals("auto")) {
            int cores = Runtime.getRuntime().availableProcessors();
            int share = (cores + seat.neighbours() - 1 - seat.neighbour()) / seat.neighbours();
            merged = merged.withValue("train.threads", ConfigValueFactory.fromAnyRef(Math.max(1, share)));
        }
        Settings settings = Overrides.NONE.over(merged).settings();
        return settings.withDevices(
                settings.devices().subList(seat.neighbour() * own.size(), (seat.neighbour() + 1) * own.size()));
    }

    /** With fewer devices than nodes, each node still has one. */
    private static List<ConfigValue> dealt(List<ConfigValue> all, Seat seat) {
        int first = seat.rank() * all.size() / seat.nodes();
        return all.subList(first, Math.max(first + 1, (seat.rank() + 1) * all.size() / seat.nodes()));
    }

    private static List<ConfigValue> devicesOf(Config tree) {
        return tree.getValue("devices") instanceof ConfigList list
                ? list
                : Collections.nCopies(tree.getInt("devices"), ConfigValueFactory.fromMap(Map.of()));
    }

    private static String textOf(Config tree, String key) {
        return tree.hasPath(key) ? Recipe.plain(tree.getAnyRef(key)) : "not set";
    }
}
