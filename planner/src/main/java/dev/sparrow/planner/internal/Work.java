package dev.sparrow.planner.internal;

/**
 * What a step is made of, with the nanoseconds that one core takes for each. {@code bench/run costs} fits them to timed runs.
 * Plans rest on these fixed figures alone, since a sharding sets the order of sums, and no weight may depend on timing.
 */
public enum Work {
    /** A step's messages and hand-overs, which more cores do not shorten. */
    STEP(Part.OVERHEAD, Speeds.Kind.SYSTEM, 170_000),
    /** What those take more when they cross processes. */
    CLUSTER_STEP(Part.OVERHEAD, Speeds.Kind.SYSTEM, 550_000),
    /** A cell of the input that is read, parsed and shuffled. */
    INPUT_CELL(Part.INPUT, Speeds.Kind.SCALAR, 23),
    /** An id that is tested for whether a shard of rows holds it. */
    ROUTED_ID(Part.INPUT, Speeds.Kind.SCALAR, 4.5),
    SHARD(Part.TABLES, Speeds.Kind.SCALAR, 10_000),
    /** An id that is mapped, deduplicated and listed. */
    ID(Part.TABLES, Speeds.Kind.SCALAR, 29),
    /** What an id takes more in a collision-free table. */
    MAPPED_ID(Part.TABLES, Speeds.Kind.MEMORY, 48),
    /** A float that is added to a bag's sum, or to a row's gradient. */
    POOLED_FLOAT(Part.TABLES, Speeds.Kind.SCALAR, 0.093),
    /** A distinct row of a step. */
    ROW(Part.TABLES, Speeds.Kind.MEMORY, 86),
    ROW_BYTE(Part.TABLES, Speeds.Kind.MEMORY, 0.22),
    /** A weight that gets its first value. */
    NEW_WEIGHT(Part.TABLES, Speeds.Kind.SCALAR, 1.6),
    /** What a row takes more behind a cache. */
    CACHED_ROW(Part.TABLES, Speeds.Kind.MEMORY, 95),
    /** A row that leaves L1 for L2, and the one that takes its place. */
    EVICTION(Part.STORE, Speeds.Kind.MEMORY, 480),
    /** A record that is written to the store. */
    STORE_WRITE(Part.STORE, Speeds.Kind.MEMORY, 110),
    STORE_READ(Part.STORE, Speeds.Kind.SYSTEM, 390),
    /** A byte of the records that move between tiers. */
    MOVED_BYTE(Part.STORE, Speeds.Kind.MEMORY, 1.3),
    /** What a read takes more with direct I/O. */
    DIRECT_READ(Part.STORE, Speeds.Kind.SYSTEM, 9400),
    /** Of a matrix product, with no zero skipped. */
    MULTIPLY_ADD(Part.DENSE, Speeds.Kind.VECTOR, 0.012),
    /** A multiply-add between an example's own vectors. */
    INTERACTION(Part.DENSE, Speeds.Kind.VECTOR, 0.013),
    /** A float that a dense operation takes or gives. */
    DENSE_CELL(Part.DENSE, Speeds.Kind.SCALAR, 0.78),
    DENSE_WEIGHT(Part.DENSE, Speeds.Kind.SCALAR, 1.7),
    PAYLOAD(Part.EXCHANGE, Speeds.Kind.SYSTEM, 79_000),
    /** A byte from one device to another, over any link. */
    SENT_BYTE(Part.EXCHANGE, Speeds.Kind.SCALAR, 0.73),
    /** What a full packet takes more between hosts, at both of its ends. */
    PACKET(Part.EXCHANGE, Speeds.Kind.SYSTEM, 19_000);

    /**
     * How many cores a GPU is taken to be worth. This has not been measured. It is well below the ratio of their memories' bandwidths,
     * since a CPU device has several cores, and a small step does not fill a GPU.
     */
    static final double CORES_A_GPU = 32;

    /** The parts that a predicted step is shown in. */
    public enum Part {
        INPUT,
        TABLES,
        STORE,
        DENSE,
        EXCHANGE,
        OVERHEAD
    }

    private final Part part;
    private final Speeds.Kind pace;
    private final double nanos;

    Work(Part part, Speeds.Kind pace, double nanos) {
        this.part = part;
        this.pace = pace;
        this.nanos = nanos;
    }

    Part part() {
        return part;
    }

    /** Whether a GPU does it itself. All else is left to the host. */
    boolean movesToGpu() {
        return switch (this) {
            case SHARD, ID, POOLED_FLOAT, ROW, ROW_BYTE, NEW_WEIGHT, CACHED_ROW -> true;
            default -> part == Part.DENSE;
        };
    }

    public double recordedNanos() {
        return nanos;
    }

    /** How many times as long it takes on a machine of these speeds. */
    public double slowdownOn(Speeds speeds) {
        return speeds.of(pace) / Speeds.RECORDED.of(pace);
    }
}
