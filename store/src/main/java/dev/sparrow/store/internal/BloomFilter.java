package dev.sparrow.store.internal;

import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.device.internal.memory.Memory;

/** Says of most hashes that were never added that they were not. All bits of a hash lie in one cache line. */
record BloomFilter(long address, long lines, int probes) {
    private static final int LINE_BYTES = 64;
    private static final int BITS_PER_KEY = 12;
    private static final int PROBE_BITS = 9;
    private static final int MOST_PROBES = Long.SIZE / PROBE_BITS;

    /** An empty one at the start of this memory. With too little, it errs more often. */
    static BloomFilter in(long address, long mostBytes, long keys) {
        long lines = Math.min(mostBytes / LINE_BYTES, Math.ceilDiv(keys * BITS_PER_KEY, LINE_BYTES * Byte.SIZE));
        Memory.clear(address, lines * LINE_BYTES);
        double best = Math.log(2) * (double) lines * LINE_BYTES * Byte.SIZE / (double) Math.max(1, keys);
        return new BloomFilter(address, lines, lines == 0 ? 0 : Math.clamp(Math.round(best), 1, MOST_PROBES));
    }

    long end() {
        return address + lines * LINE_BYTES;
    }

    void add(long hash) {
        long line = lineOf(hash);
        long bits = Hashes.at(hash, 0);
        for (int probe = 0; probe < probes; probe++, bits >>>= PROBE_BITS) {
            long word = (bits >>> 6) & 7;
            Memory.setLong(line, word, Memory.longAt(line, word) | 1L << bits);
        }
    }

    /** It has no branch on what it reads, so the cache misses of several calls overlap. */
    boolean mayHold(long hash) {
        long line = lineOf(hash);
        long bits = Hashes.at(hash, 0);
        long all = 1;
        for (int probe = 0; probe < probes; probe++, bits >>>= PROBE_BITS) {
            all &= Memory.longAt(line, (bits >>> 6) & 7) >>> bits;
        }
        return all != 0;
    }

    private long lineOf(long hash) {
        return address + Hashes.below(hash, lines) * LINE_BYTES;
    }
}
