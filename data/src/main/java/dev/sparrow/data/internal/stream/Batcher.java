package dev.sparrow.data.internal.stream;

import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TrainSettings;
import dev.sparrow.data.internal.infer.BatchRoom;
import dev.sparrow.device.internal.cpu.Threads;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.saved.StreamPosition;
import dev.sparrow.model.internal.saved.StreamPosition.Place;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Cuts a stream into batches. One is short only if its lists fill it, or in a lull: so with all events at hand, neither timing nor a
 * crash changes any. For one thread.
 */
final class Batcher {
    /** Enough steps that the pause between two portions costs little. */
    private static final int PORTION_ROWS = 8192;

    private static final int PORTION_VALUES = 1 << 20;
    private static final int BAD_RECORDS_TOLD = 5;
    private static final long NANOS_BETWEEN_NOTES = TimeUnit.MINUTES.toNanos(1);

    private final EventStream stream;
    private final Journal journal;
    private final AppendLog setAside;
    private final Consumer<String> note;
    private final BatchFormat format;
    private final int[] room;
    private final int[] used;
    private final long mostBatches;
    private final Duration patience;
    private final List<EncodedRows> batches = new ArrayList<>();
    private final List<Places.Change> changes = new ArrayList<>();
    private EncodedRows batch;
    private StreamPosition position;
    private Duration waited = Duration.ZERO;
    private long values;
    private long examples;
    private long badRecords;
    private long badFiles;
    private int told;
    private long toldAt;
    private volatile boolean holdsBack;
    private volatile boolean isHurried;

    Batcher(
            EventStream stream,
            Journal journal,
            AppendLog setAside,
            ModelSpec model,
            Settings settings,
            Progress start,
            Consumer<String> note) {
        this.stream = stream;
        this.journal = journal;
        this.setAside = setAside;
        this.note = note;
        TrainSettings train = settings.train();
        format = model.rowFormat().withExamples(train.batchSize());
        room = BatchRoom.forScoring(model, train).stream()
                .mapToInt(Integer::intValue)
                .toArray();
        used = new int[room.length];
        long every = train.checkpointEvery().orElse(0);
        mostBatches = Math.min(Math.ceilDiv(PORTION_ROWS, train.batchSize()), every > 0 ? every : Long.MAX_VALUE);
        patience = settings.publish().every().dividedBy(2);
        batch = new EncodedRows(format, format.maxExamples());
        position = start.stream().orElseThrow();
        examples = start.position().examples();
        badRecords = position.badRecords();
        badFiles = position.badFiles();
    }

    /** Waits until there is something to learn, or the position has moved. */
    Portion next() {
        while (!journal.endsAt(examples) && !Thread.currentThread().isInterrupted()) {
            EventStream.Met met = stream.next(batch);
            if (met instanceof SetAside bad) {
                setAside(bad);
            } else if (met == EventStream.State.EVENT) {
                endBatchIfFull();
            } else {
                markIfBetweenBatches();
                if (!batches.isEmpty() || !changes.isEmpty()) {
                    return portion(false);
                }
                if (met == EventStream.State.END && !moveOn()) {
                    break;
                }
            }
            if (batches.size() >= mostBatches || values >= PORTION_VALUES) {
                return portion(false);
            }
        }
        if (Thread.currentThread().isInterrupted()) {
            throw Threads.interrupted();
        }
        return portion(true);
    }

    /** If it has caught up and holds a short batch back, it now ends that. Returns whether it has ever been made to. For any thread. */
    boolean hurry() {
        if (holdsBack) {
            isHurried = true;
        }
        return isHurried;
    }

    /** Returns false at the end of a replay. Only the time spent waiting for events counts toward a lull, so a backlog has none. */
    private boolean moveOn() {
        Journal.Move move = journal.next(stream, batch.size() > 0 && (isHurried || waited.compareTo(patience) > 0));
        if (move instanceof Journal.Entry(List<Place> found)) {
            if (found.isEmpty()) {
                endBatch();
            } else {
                stream.begin(found);
            }
        } else if (batch.size() > 0) {
            waited = waited.plus(journal.nap());
        }
        holdsBack = move == Journal.Pause.WAIT && batch.size() > 0;
        return move != Journal.Pause.END;
    }

    /** The devices have room for one more list of any length, so the last row always fits. */
    private void endBatchIfFull() {
        boolean isFull = batch.size() == format.maxExamples();
        for (int bag = 0, at = (batch.size() - 1) * room.length; bag < room.length; bag++, at++) {
            used[bag] += batch.bagStart(at + 1) - batch.bagStart(at);
            isFull |= used[bag] > room[bag];
        }
        if (isFull) {
            endBatch();
        }
    }

    private void endBatch() {
        if (batch.size() > 0) {
            batches.add(batch.size() == format.maxExamples() ? batch : batch.copy(format, 1));
            examples += batch.size();
            values += batch.idCount() + (long) batch.size() * format.numbers();
            batch = new EncodedRows(format, format.maxExamples());
        }
        Arrays.fill(used, 0);
        waited = Duration.ZERO;
        markIfBetweenBatches();
    }

    private void markIfBetweenBatches() {
        if (batch.size() == 0) {
            changes.addAll(stream.places().takeChanges());
            position = new StreamPosition(List.of(), badRecords, badFiles, journal.bytes(), setAside.bytes());
        }
    }

    private void setAside(SetAside bad) {
        setAside.add(bad);
        badFiles += bad.wholeFile() ? 1 : 0;
        badRecords += bad.wholeFile() ? 0 : 1;
        if (told < BAD_RECORDS_TOLD || System.nanoTime() - toldAt > NANOS_BETWEEN_NOTES) {
            told++;
            toldAt = System.nanoTime();
            note.accept((bad.wholeFile() ? "Set aside a file. " : "Set aside a record. ")
                    + bad.reason()
                    + (told == BAD_RECORDS_TOLD ? " From here on, at most one a minute is named here." : ""));
        }
    }

    private Portion portion(boolean isLast) {
        var portion = new Portion(List.copyOf(batches), List.copyOf(changes), position, isLast);
        batches.clear();
        changes.clear();
        values = 0;
        return portion;
    }
}
