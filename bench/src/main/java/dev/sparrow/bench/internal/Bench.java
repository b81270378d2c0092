package dev.sparrow.bench.internal;

import dev.sparrow.config.internal.Precision;
import dev.sparrow.config.internal.json.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;

/** Runs one measurement, and prints it as a JSON object. */
public final class Bench {
    private Bench() {}

    public static void main(String[] arguments) throws IOException {
        Object result = switch (arguments[0]) {
            case "overlap" ->
                Overlap.measure(
                        Path.of(arguments[1]),
                        Path.of(arguments[2]),
                        Integer.parseInt(arguments[3]),
                        Double.parseDouble(arguments[4]));
            case "distinct" -> Distinct.measure(Path.of(arguments[1]), Path.of(arguments[2]));
            case "checkpoint" ->
                Pause.measure(Path.of(arguments[1]), Path.of(arguments[2]), Integer.parseInt(arguments[3]));
            case "garbage" ->
                Garbage.measure(Path.of(arguments[1]), Path.of(arguments[2]), Integer.parseInt(arguments[3]));
            case "serial" -> SerialShare.measure(Path.of(arguments[1]), Path.of(arguments[2]));
            case "encryption" -> Encryption.measure(Path.of(arguments[1]), Path.of(arguments[2]));
            case "startup" -> Startup.measure(Integer.parseInt(arguments[1]));
            case "plan" -> Startup.measurePlanning(arguments[1]);
            case "steps" -> Steps.measure(Path.of(arguments[1]));
            case "aucs" -> Aucs.measure(Path.of(arguments[1]));
            case "machine" -> Machine.measure();
            case "bags" -> Bags.measure(Path.of(arguments[1]), Precision.valueOf(arguments[2]));
            case "combine" -> Combining.measure();
            case "quantise" -> Quantising.measure();
            case "score" -> Scoring.measure(Path.of(arguments[1]), Path.of(arguments[2]));
            case "recommend" -> Recommending.measure(Path.of(arguments[1]));
            case "rank" -> Ranking.measure(Path.of(arguments[1]), Path.of(arguments[2]));
            case "rank-shared" -> Ranking.measureShared(Path.of(arguments[1]), Path.of(arguments[2]));
            case "serve" -> Serving.measure(URI.create(arguments[1]), Path.of(arguments[2]), Path.of(arguments[3]));
            case "produce" ->
                Producing.send(arguments[1], arguments[2], Path.of(arguments[3]), Integer.parseInt(arguments[4]));
            default -> throw new IllegalArgumentException("There is no workload " + arguments[0]);
        };
        System.out.println(Json.write(result));
    }
}
