package dev.sparrow.cli.internal;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.json.Json;
import java.io.PrintWriter;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Where a command prints, and whether it prints its result as JSON. */
final class Output {
    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Option(names = "--json", description = "Print the result as one JSON object.")
    boolean json;

    PrintWriter err() {
        return command.commandLine().getErr();
    }

    void result(Record asJson, List<String> asText) {
        result(() -> Json.write(asJson), asText);
    }

    /** The JSON is made only if it is wanted, since starting Jackson takes time. */
    void result(Supplier<String> asJson, List<String> asText) {
        (json ? List.of(asJson.get()) : asText).forEach(command.commandLine().getOut()::println);
    }

    static String field(String name, Object value) {
        return Wording.format("%-10s %s", name, value);
    }

    static List<String> ranking(int top, double recall, double ndcg) {
        return List.of(
                metric("recall@" + top, OptionalDouble.of(recall)), metric("NDCG@" + top, OptionalDouble.of(ndcg)));
    }

    /** In a label's own unit, which may be of any size. */
    static String amount(String name, OptionalDouble value) {
        return value.isPresent() ? field(name, Wording.format("%.5g", value.getAsDouble())) : metric(name, value);
    }

    static String metric(String name, OptionalDouble value) {
        return field(name, value.isPresent() ? Wording.format("%.4f", value.getAsDouble()) : "undefined");
    }
}
