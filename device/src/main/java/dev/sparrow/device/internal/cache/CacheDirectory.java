package dev.sparrow.device.internal.cache;

import dev.sparrow.config.internal.Constraints;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;

/**
 * Which keys a set-associative cache holds, and where. It knows nothing of its callers, and is for one thread at a time.
 *
 * <p>A line is known by its address. It has a key, the time of its last use, and a state: its flags and the number of
 * its record. Records are numbered as lines are first used, so a cache touches only the memory that it needs.
 *
 * <p>One that grows starts with few sets, and doubles them as it fills. A key whose set is full goes on to the next. So it evicts nothing
 * until all of its records are taken.
 */
public final class CacheDirectory {
    public static final long NONE = 0;
    public static final int LINE_BYTES = 16;
    static final int HEADER_BYTES = 64;
    private static final int WAYS = 8;

    /** The record is newer than the one in the tier below. */
    public static final int DIRTY = 1;

    /** The line says only that its key has no record. */
    public static final int ABSENT = 2;

    private static final int REUSED = 4;
    private static final int FLAG_BITS = 3;

    /** A set is a cache line of keys and then one of times and states. */
    private static final int KEYS_BYTES = WAYS * Long.BYTES;

    private static final int SET_BYTES = WAYS * LINE_BYTES;

    /** Most rows of a skewed log come once. One that came again may stay this many times longer. */
    private static final int REUSE_WEIGHT = 32;

    /** Of the eight lines of a set, so many are in use on average in a full directory that grows. */
    private static final int USED_WAYS = 6;

    private static final long FIRST_SETS = 64;

    /** In the place of a key that was dropped, since an empty line would end the search for later keys. */
    private static final long DROPPED = -1;

    private final boolean grows;
    private final long mostSets;
    private final long mostRecords;

    /** The sets lie in one of these, and move to the other when they double. The first has room for the most. */
    private final long[] regions;

    private int doublingsLeft;
    private long first;
    private long sets;
    private final long records;
    private final long recordBytes;
    private int recordsUsed;

    /** Where reads that only warm the cache are stored, so that the JIT keeps them. */
    private final int[] touched = new int[1];

    /** A capacity that is no whole number of sets is rounded up. */
    public CacheDirectory(long capacity, int recordBytes, LongFunction<Buffer> memory, boolean grows) {
        this.recordBytes = recordBytes;
        this.grows = grows;
        mostRecords = Math.max(1, Math.ceilDiv(Math.min(capacity, Constraints.MAX_CACHE_ROWS), WAYS)) * WAYS;
        mostSets = Math.ceilDiv(mostRecords, grows ? USED_WAYS : WAYS);
        while (grows && setsBefore(doublingsLeft) > Math.min(FIRST_SETS, Math.max(1, mostSets / 8))) {
            doublingsLeft++;
        }
        regions = new long[] {
            memory.apply(mostSets * SET_BYTES).address(),
            grows ? memory.apply(setsBefore(1) * SET_BYTES).address() : 0
        };
        first = regions[doublingsLeft % 2];
        sets = setsBefore(doublingsLeft);
        records = memory.apply(mostRecords * recordBytes).address();
    }

    /** Lays it out as {@code cache.cuh} has it. A GPU goes on from that header alone, and this object then knows nothing of its lines. */
    void describeAt(long header) {
        long[] addresses = {first, regions[0], regions[1], records};
        long[] numbers = {sets, mostSets, mostRecords, recordBytes, recordsUsed, doublingsLeft, grows ? 1 : 0};
        for (int i = 0; i < addresses.length; i++) {
            Memory.setLong(header, i, addresses[i]);
        }
        for (int i = 0; i < numbers.length; i++) {
            Memory.setInt(header, 2L * addresses.length + i, (int) numbers[i]);
        }
    }

    public boolean grows() {
        return grows;
    }

    /** Whether so many more keys would crowd the sets, which can still double. */
    public boolean isCrowdedBy(int keys) {
        return doublingsLeft > 0 && 2L * ((long) recordsUsed + keys) > sets * WAYS;
    }

    /** Doubles the sets. Returns what becomes of the address of a state; an address that is none of its own stays. */
    public LongUnaryOperator grow() {
        long oldFirst = first;
        long oldEnd = first + sets * SET_BYTES;
        doublingsLeft--;
        first = regions[doublingsLeft % 2];
        sets = setsBefore(doublingsLeft);
        Memory.clear(first, sets * SET_BYTES);
        for (long set = oldFirst; set < oldEnd; set += SET_BYTES) {
            for (long line = set; line < set + KEYS_BYTES && !isEmpty(line); line += Long.BYTES) {
                long moved = firstEmpty(setOf(key(line)));
                Memory.setLong(moved, 0, Memory.longAt(line, 0));
                Memory.setLong(moved + KEYS_BYTES, 0, Memory.longAt(line + KEYS_BYTES, 0));
            }
        }
        return state ->
                state >= oldFirst && state < oldEnd ? state(find(key(state - KEYS_BYTES - Integer.BYTES))) : state;
    }

    public long lines() {
        return sets * WAYS;
    }

    public long line(long number) {
        return first + number / WAYS * SET_BYTES + number % WAYS * Long.BYTES;
    }

    /** The address of the key's set. A caller may read it early, so that many cache misses are under way at once. */
    public long setOf(long key) {
        return first + Hashes.below(Hashes.at(key, 1), sets) * SET_BYTES;
    }

    /** Brings the key's set into the processor's cache. */
    public void touch(long key) {
        long set = setOf(key);
        touched[0] |= Memory.intAt(set, 0) | Memory.intAt(state(set), 0);
    }

    /** The key's line, or {@link #NONE}. */
    public long find(long key) {
        return find(setOf(key), key);
    }

    public long find(long home, long key) {
        long set = home;
        long found = findIn(set, key);
        while (grows && found == NONE && isFull(set)) {
            set = after(set);
            found = findIn(set, key);
        }
        return found;
    }

    private static long findIn(long set, long key) {
        long found = NONE;
        for (int way = 0; way < WAYS; way++) {
            found = Memory.longAt(set, way) == key + 1 ? set + (long) way * Long.BYTES : found;
        }
        return found;
    }

    /**
     * The line that the key may take: an empty one, or else the one least worth keeping. Lines that were used in the
     * last {@code locked} times up to {@code now} are never taken; if that is all of them, this gives {@link #NONE}.
     */
    public long victim(long key, int now, int locked) {
        long set = setOf(key);
        if (grows && recordsUsed < mostRecords) {
            return firstEmpty(set);
        }
        long victim = NONE;
        long worst = -1;
        for (boolean more = true; more; more = grows && isFull(set), set = after(set)) {
            for (long line = set; line < set + KEYS_BYTES; line += Long.BYTES) {
                if (isEmpty(line)) {
                    return grows ? victim : line;
                }
                long age = age(line, now);
                long weight = has(line, REUSED) ? age : age * REUSE_WEIGHT;
                if (age >= locked && weight > worst) {
                    worst = weight;
                    victim = line;
                }
            }
        }
        return victim;
    }

    /** Gives the line to a key, with no flags. */
    public void assign(long line, long key, int now) {
        int record = Memory.intAt(state(line), 0) >>> FLAG_BITS;
        Memory.setInt(state(line), 0, (record == 0 ? ++recordsUsed : record) << FLAG_BITS);
        Memory.setLong(line, 0, key + 1);
        Memory.setInt(line + KEYS_BYTES, 0, now);
    }

    public long record(long line) {
        return records + ((Memory.intAt(state(line), 0) >>> FLAG_BITS) - 1) * recordBytes;
    }

    public static void use(long line, int now) {
        Memory.setInt(line + KEYS_BYTES, 0, now);
        set(state(line), REUSED);
    }

    public void empty(long line) {
        Memory.setLong(line, 0, grows ? DROPPED : 0);
        clear(state(line), DIRTY | ABSENT);
    }

    public static boolean isEmpty(long line) {
        return Memory.longAt(line, 0) == 0;
    }

    public static long key(long line) {
        return Memory.longAt(line, 0) - 1;
    }

    /** Times wrap around. A line that is older than that only looks young for a moment. */
    public static long age(long line, int now) {
        return Integer.toUnsignedLong(now - Memory.intAt(line + KEYS_BYTES, 0));
    }

    /** The address of the int that holds the line's flags. */
    public static long state(long line) {
        return line + KEYS_BYTES + Integer.BYTES;
    }

    public static boolean has(long line, int flag) {
        return (Memory.intAt(state(line), 0) & flag) != 0;
    }

    public static void set(long state, int flags) {
        Memory.setInt(state, 0, Memory.intAt(state, 0) | flags);
    }

    public static void clear(long state, int flags) {
        Memory.setInt(state, 0, Memory.intAt(state, 0) & ~flags);
    }

    private long setsBefore(int doublings) {
        return Math.ceilDiv(mostSets, 1L << doublings);
    }

    private long after(long set) {
        return set + SET_BYTES == first + sets * SET_BYTES ? first : set + SET_BYTES;
    }

    /** In a directory that grows, the lines of a set fill in order. */
    private static boolean isFull(long set) {
        return Memory.longAt(set, WAYS - 1) != 0;
    }

    private long firstEmpty(long home) {
        long line = home;
        while (isFull(line)) {
            line = after(line);
        }
        while (!isEmpty(line)) {
            line += Long.BYTES;
        }
        return line;
    }
}
