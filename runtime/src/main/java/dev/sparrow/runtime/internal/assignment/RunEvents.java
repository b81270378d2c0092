package dev.sparrow.runtime.internal.assignment;

import dev.sparrow.data.internal.events.EventExamples;
import dev.sparrow.data.internal.input.ExampleBlocks;
import dev.sparrow.data.internal.input.InputOrder;
import dev.sparrow.model.internal.events.Events;
import dev.sparrow.model.internal.events.EventsFormat;
import dev.sparrow.model.internal.saved.Progress;
import java.lang.foreign.Arena;
import java.nio.file.Path;

/** The events of a run, read from the model's folder. */
public final class RunEvents implements RunInput {
    private final Arena arena = Arena.ofShared();
    private final Events events;

    public RunEvents(Path folder, Progress progress) {
        try {
            events = EventsFormat.read(progress.events().orElseThrow().file().map(folder, arena), folder);
        } catch (RuntimeException e) {
            arena.close();
            throw e;
        }
    }

    public Events events() {
        return events;
    }

    @Override
    public ExampleBlocks examples(Assignment assignment) {
        return new EventExamples(
                events,
                assignment.model().retrieval().orElseThrow(),
                assignment.settings().train(),
                assignment.progress().isInLastPass());
    }

    @Override
    public InputOrder order(Assignment assignment, ExampleBlocks examples) {
        return InputOrder.asGiven(
                examples.blocks(),
                assignment.progress().isInLastPass() ? 1 : assignment.mostEpochs(),
                assignment.runtimeSpec().format());
    }

    @Override
    public void close() {
        arena.close();
    }
}
