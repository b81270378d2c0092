package dev.sparrow.data.internal.events;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.PassListener;
import dev.sparrow.data.internal.input.ReadAhead;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.events.Events;
import dev.sparrow.model.internal.events.TemporaryMemory;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventExamplesTest {
    private static final Settings SETTINGS = Overrides.NONE
            .with("data.user", "user")
            .with("data.item", "item")
            .with("data.time", "time")
            .with("model.history", "7")
            .settings();

    @TempDir
    Path folder;

    /** Each user's items are named for the user and the time, so an example shows whose events it holds, and from when. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void anExampleHoldsOnlyItsOwnUsersPastAndOnlyTheLastPassHasTheLatestEvents(int seed) throws IOException {
        var random = new Random(seed);
        int[] lengths = random.ints(300, 1, 40).toArray();
        List<String> lines = new ArrayList<>();
        Map<Long, List<Integer>> userAndTime = new HashMap<>();
        for (int user = 0; user < lengths.length; user++) {
            for (int time = 0; time < lengths[user]; time++) {
                lines.add(user + "," + user + "@" + time + "," + (time - 20));
                userAndTime.put(Hashes.text(user + "@" + time), List.of(user, time));
            }
        }
        Collections.shuffle(lines, random);
        lines.addFirst("user,item,time");
        try (var memory = new TemporaryMemory();
                var log = EventLog.open(
                        List.of(Files.write(folder.resolve("log.csv"), lines)),
                        SETTINGS.data().events().orElseThrow(),
                        SETTINGS.data(),
                        PassListener.NONE)) {
            Events events = EventsBuilder.build(log, Optional.empty(), true, memory, _ -> {});
            ModelSpec model = TwoTowerModel.of(events, log.columns(), Optional.empty(), SETTINGS)
                    .model();

            List<List<Integer>> training = learnt(events, model, false, userAndTime);
            List<List<Integer>> last = learnt(events, model, true, userAndTime);

            Map<Boolean, List<List<Integer>>> isHeldOut = userAndTime.values().stream()
                    .collect(Collectors.partitioningBy(
                            event -> event.getLast() > 0 && event.getLast() == lengths[event.getFirst()] - 1));
            assertThat(training).hasSameSizeAs(isHeldOut.get(false));
            assertThat(Set.copyOf(training)).isEqualTo(Set.copyOf(isHeldOut.get(false)));
            assertThat(Set.copyOf(last)).hasSize(4 * isHeldOut.get(true).size()).containsAll(isHeldOut.get(true));
        }
    }

    private static List<List<Integer>> learnt(
            Events events, ModelSpec model, boolean isLastPass, Map<Long, List<Integer>> userAndTime) {
        var examples = new EventExamples(events, model.retrieval().orElseThrow(), SETTINGS.train(), isLastPass);
        var rows = new EncodedRows(model.rowFormat(), Dataset.BLOCK_ROWS);
        List<List<Integer>> learnt = new ArrayList<>();
        for (long block = 0; block < examples.blocks(); block++) {
            examples.encode(block, 1, 0, ReadAhead.around(block, examples.blocks()), rows);
            for (int row = 0; row < rows.size(); row++) {
                List<Integer> own = userAndTime.get(rows.id(rows.bagStart(row, 3)));
                assertThat(IntStream.range(rows.bagStart(row, 2), rows.bagStart(row, 3))
                                .mapToObj(id -> userAndTime.get(rows.id(id))))
                        .containsExactlyElementsOf(IntStream.rangeClosed(1, Math.min(7, own.getLast()))
                                .mapToObj(back -> List.of(own.getFirst(), own.getLast() - back))
                                .toList());
                learnt.add(own);
            }
        }
        return learnt;
    }
}
