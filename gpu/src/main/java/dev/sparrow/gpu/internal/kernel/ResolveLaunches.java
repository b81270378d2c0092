package dev.sparrow.gpu.internal.kernel;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.sparse.JaggedBatch;
import dev.sparrow.device.internal.sparse.ResolvedBatch;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableMemory;
import dev.sparrow.device.internal.sparse.TableSlice;
import java.util.ArrayList;
import java.util.List;

/** The launches of {@code resolve.cu} and {@code sort.cu}. The number of ids is known only on the device, so they are the same for any. */
final class ResolveLaunches {
    private static final int LINES_PER_LAUNCH = 48;
    private static final int DIGIT_BITS = 8;
    private static final int MAX_CHUNKS = Launch.THREADS;
    private static final int IDS_PER_CHUNK = 1024;
    private static final int MAX_LINES = 1 << 16;
    private static final long COUNT_BYTES = (long) MAX_CHUNKS * Launch.THREADS * Integer.BYTES;

    /** Of the scratch memory. */
    static final long BYTES = COUNT_BYTES + (MAX_LINES + 1L) * Integer.BYTES;

    /** A feature, or -1, and the lines of its table. */
    private record Line(int table, int feature, int firstLine, int endLine) {}

    private record Pairs(Buffer keys, Buffer values) {}

    private final Launch launch;
    private final Faults faults;
    private final Op.Resolve op;
    private final Buffer counts;
    private final Buffer linePlaces;
    private final List<Line> lines = new ArrayList<>();
    private final int maxIds;
    private final int chunks;
    private final int passes;

    /** {@code scratch} is the stream's own, and starts zeroed. */
    ResolveLaunches(Launch launch, Faults faults, Buffer scratch, Op.Resolve op) {
        this.launch = launch;
        this.faults = faults;
        this.op = op;
        counts = scratch.slice(0, COUNT_BYTES);
        linePlaces = scratch.from(COUNT_BYTES);
        int tables = op.layout().tables().size();
        for (int table = 0; table < tables; table++) {
            List<Integer> features = op.layout().featuresOf(table);
            int first = lines.size();
            for (int feature : features.isEmpty() ? List.of(-1) : features) {
                lines.add(new Line(table, feature, first, first + Math.max(1, features.size())));
            }
        }
        if (lines.size() > MAX_LINES) {
            throw new BadInputException("A GPU may hold the tables of at most " + Wording.count(MAX_LINES)
                    + " features. Use more devices.");
        }
        maxIds = op.batch().maxIds();
        chunks = Math.clamp(Math.ceilDiv(maxIds, IDS_PER_CHUNK), 1, MAX_CHUNKS);
        passes = Math.ceilDiv(Integer.SIZE - Integer.numberOfLeadingZeros(maxIds + tables), DIGIT_BITS);
    }

    void run() {
        if (lines.isEmpty()) {
            return;
        }
        List<Command.Argument> parts = new ArrayList<>();
        for (int first = 0; first < lines.size(); first += LINES_PER_LAUNCH) {
            parts.add(argument(first));
        }
        parts.forEach(part -> launch.run(Kernel.PLACE_LINES, 1, 1, part));
        forEachLine(Kernel.MAP_IDS, parts);
        forEachLine(Kernel.FIND_FIRSTS, parts);
        for (Kernel kernel : List.of(Kernel.COUNT_FIRSTS, Kernel.RANK_FIRSTS)) {
            addChunks();
            addWorkspace();
            launch.address(counts).run(kernel, chunks);
        }
        forEachLine(Kernel.LIST_ROWS, parts);
        for (int pass = 0; pass < passes; pass++) {
            sort(Kernel.COUNT_DIGITS, pass);
            sort(Kernel.SCATTER_DIGITS, pass);
        }
        forEachLine(Kernel.LIST_USES, parts);
    }

    private void forEachLine(Kernel kernel, List<Command.Argument> parts) {
        for (int part = 0; part < parts.size(); part++) {
            launch.run(
                    kernel,
                    Math.max(1, Launch.blocksForItems(maxIds)),
                    linesFrom(part * LINES_PER_LAUNCH).size(),
                    parts.get(part));
        }
    }

    private void sort(Kernel kernel, int pass) {
        addChunks();
        launch.address(before(pass).keys())
                .word(pass == 0 ? 0 : before(pass).values().address())
                .address(before(pass + 1).keys())
                .address(before(pass + 1).values())
                .address(counts)
                .integer(pass * DIGIT_BITS)
                .flag(pass == passes - 1)
                .run(kernel, chunks);
    }

    private Command.Argument argument(int firstLine) {
        ResolvedBatch batch = op.batch();
        JaggedBatch bags = batch.bags();
        launch.address(bags.ids())
                .address(bags.offsets())
                .address(bags.weights())
                .address(bags.weighted())
                .rows(batch.distinct(), 0)
                .rows(op.unwritten(), 0)
                .rows(op.unmarked(), 0)
                .address(batch.entryOfId())
                .address(batch.useEnds())
                .address(batch.useGradients())
                .address(batch.useFactors())
                .address(op.uses())
                .address(batch.zeros())
                .matrix(op.gradients().local())
                .matrix(op.gradients().remote());
        addWorkspace();
        faults.addTo(launch.address(linePlaces))
                .integer(op.examples() * op.layout().features().size())
                .integer(op.examples())
                .integer(op.gradients().ownFrom(op.examples()))
                .integer(op.gradients().ownTo(op.examples()))
                .integer(batch.zeroEntry())
                .integer(firstLine)
                .integer(linesFrom(firstLine).size());
        linesFrom(firstLine).forEach(this::addLine);
        return launch.take();
    }

    private void addLine(Line line) {
        TableSlice slice = op.layout().tables().get(line.table());
        TableMemory memory = op.inMemory().get(line.table());
        ShardLayout.Piece piece =
                line.feature() < 0 ? null : op.layout().features().get(line.feature());
        if (slice.table().ids() == IdMapping.IDENTITY) {
            faults.expectOf(slice);
        }
        launch.word(slice.table().rows())
                .word(slice.rowOffset())
                .word(memory == null ? 0 : memory.records().address())
                .word(memory == null ? 0 : memory.bits().address())
                .integer(slice.recordBytes())
                .integer(line.table())
                .integer(slice.index())
                .integer(line.firstLine())
                .integer(line.endLine())
                .integer(line.feature())
                .integer(piece == null ? 0 : piece.modelColumn())
                .integer(piece == null ? 0 : piece.shardColumn())
                .choice(slice.table().ids())
                .bits(
                        piece != null && piece.pooling() == Pooling.MEAN,
                        slice.replicated(),
                        slice.table().retention().minCount() > 1);
    }

    private void addChunks() {
        launch.address(linePlaces.from((long) lines.size() * Integer.BYTES)).word(chunks);
    }

    /** In ints for each id: two of rows, two of slots, one of firsts, two of the sort's pairs, and then the ranks, which have one int more. */
    private void addWorkspace() {
        launch.address(ints(0))
                .address(ints(2))
                .address(ints(4))
                .address(ints(7))
                .address(before(0).keys())
                .address(before(passes).keys())
                .address(before(passes).values());
    }

    /** The sort goes back and forth between its own room and that of the slots, which are done with. */
    private Pairs before(int pass) {
        return pass % 2 == 0 ? new Pairs(ints(5), ints(6)) : new Pairs(ints(2), ints(3));
    }

    private Buffer ints(int skippedForEachId) {
        return op.workspace().from((long) skippedForEachId * maxIds * Integer.BYTES);
    }

    private List<Line> linesFrom(int first) {
        return lines.subList(first, Math.min(lines.size(), first + LINES_PER_LAUNCH));
    }
}
