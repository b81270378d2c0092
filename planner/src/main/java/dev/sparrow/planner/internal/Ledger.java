package dev.sparrow.planner.internal;

import dev.sparrow.config.internal.Sharding;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The memory and time of each device under the options taken so far. */
final class Ledger {
    /** Plans are ranked by the bytes that do not fit, then by the slowest device, then by how even and low the others are. */
    record Score(double overflow, long slowest, double squares) {
        boolean beats(Score other) {
            if (overflow != other.overflow) {
                return overflow < other.overflow;
            }
            return slowest != other.slowest ? slowest < other.slowest : squares < other.squares * (1 - 1e-12);
        }
    }

    private final double[] room;
    private final double[] tierBytes;
    private final double idMapBytes;
    private final double[] bytes;
    private final long[] nanos;
    private final int[] onSsd;
    private final int[] collisionFree;
    private double bytesEverywhere;
    private long nanosEverywhere;

    /** Sums over the devices, kept so that trying an option costs only its own charges. */
    private boolean summed;

    private long most;
    private double sum;
    private double squares;
    private double overflowFor = Double.NaN;
    private double overflow;

    /** {@code largestRecords} are, for each device, those of the tables that it may keep on SSD. */
    Ledger(Estimator estimator, IntUnaryOperator largestRecords) {
        Job job = estimator.job();
        int devices = job.devices().size();
        room = job.devices().stream()
                .mapToDouble(device -> (double) (device.memory() - job.fixedBytes()))
                .toArray();
        tierBytes = IntStream.range(0, devices)
                .mapToDouble(device -> estimator.tierBytes(device, largestRecords.applyAsInt(device)))
                .toArray();
        idMapBytes = estimator.idMapBytes();
        bytes = new double[devices];
        nanos = new long[devices];
        onSsd = new int[devices];
        collisionFree = new int[devices];
    }

    void add(Candidate option) {
        book(option, 1);
    }

    void remove(Candidate option) {
        book(option, -1);
    }

    double free(int device) {
        return freeWith(device, 0, 0) - bytesEverywhere;
    }

    long nanos(int device) {
        return nanos[device] + nanosEverywhere;
    }

    /** The score if this option were added. */
    Score with(Candidate option) {
        double everywhere = bytesEverywhere + Math.ceil(option.bytesEverywhere());
        summarize(everywhere);
        double over = overflow;
        long slowest = most;
        double newSum = sum;
        double newSquares = squares;
        for (Candidate.Charge charge : option.charges()) {
            int device = charge.device();
            over += Math.max(
                            0,
                            everywhere
                                    + Math.ceil(charge.bytes())
                                    - freeWith(device, charge.onSsd(), charge.collisionFree()))
                    - Math.max(0, everywhere - freeWith(device, 0, 0));
            slowest = Math.max(slowest, nanos[device] + charge.nanos());
            newSum += (double) charge.nanos();
            newSquares += (double) charge.nanos() * (double) (2 * nanos[device] + charge.nanos());
        }
        long shared = nanosEverywhere + option.nanosEverywhere();
        return new Score(
                over, slowest + shared, newSquares + (double) shared * (2 * newSum + (double) shared * nanos.length));
    }

    Score score() {
        return with(new Candidate(Sharding.TABLE_WISE, List.of(), List.of(), 0, 0));
    }

    private double freeWith(int device, int moreOnSsd, int moreCollisionFree) {
        return room[device]
                - bytes[device]
                - (onSsd[device] + moreOnSsd > 0 ? tierBytes[device] : 0)
                - (collisionFree[device] + moreCollisionFree > 0 ? idMapBytes : 0);
    }

    /** Whole bytes, so that removing an option undoes adding it. */
    private void book(Candidate option, int sign) {
        for (Candidate.Charge charge : option.charges()) {
            bytes[charge.device()] += sign * Math.ceil(charge.bytes());
            nanos[charge.device()] += sign * charge.nanos();
            onSsd[charge.device()] += sign * charge.onSsd();
            collisionFree[charge.device()] += sign * charge.collisionFree();
        }
        bytesEverywhere += sign * Math.ceil(option.bytesEverywhere());
        nanosEverywhere += sign * option.nanosEverywhere();
        summed = false;
        overflowFor = Double.NaN;
    }

    private void summarize(double everywhere) {
        if (!summed) {
            most = 0;
            sum = 0;
            squares = 0;
            for (long own : nanos) {
                most = Math.max(most, own);
                sum += (double) own;
                squares += (double) own * (double) own;
            }
            summed = true;
        }
        if (everywhere != overflowFor) {
            overflow = 0;
            for (int device = 0; device < room.length; device++) {
                overflow += Math.max(0, everywhere - freeWith(device, 0, 0));
            }
            overflowFor = everywhere;
        }
    }
}
