package dev.sparrow.model.internal.events;

import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.Ascending;
import dev.sparrow.model.internal.encoding.Cells;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Users or items, numbered from 0, each with its id as a log wrote it. Thread-safe.
 *
 * @param byHash for each, its id's hash and its number, as two longs, in the order of the signed hashes
 * @param textEnds for each number, where its id ends in the text
 */
public record Vocabulary(Buffer byHash, Buffer textEnds, Buffer text) {
    public static final int ABSENT = -1;

    public int size() {
        return (int) (textEnds.bytes() / Long.BYTES);
    }

    /** The number of an id, in any spelling that a log would take for the same, or {@link #ABSENT}. */
    public int find(String id) {
        long hash = Cells.of(id).id(0);
        int place = Ascending.countBelow(this, size(), Vocabulary::hashAt, hash);
        return place < size() && hashAt(place) == hash ? numberAt(place) : ABSENT;
    }

    public long countAbsentFrom(Vocabulary other) {
        return IntStream.range(0, size())
                .filter(number -> other.find(id(number)) == ABSENT)
                .count();
    }

    /** The number at this place in the order of the hashes. */
    public int numberAt(int place) {
        return (int) Memory.longAt(byHash.address(), 2L * place + 1);
    }

    public long hashAt(int place) {
        return Memory.longAt(byHash.address(), 2L * place);
    }

    public String id(int number) {
        return new String(utf8(number).onHost().toArray(ValueLayout.JAVA_BYTE), StandardCharsets.UTF_8);
    }

    public Buffer utf8(int number) {
        long start = Objects.checkIndex(number, size()) == 0 ? 0 : Memory.longAt(textEnds.address(), number - 1);
        return text.slice(start, Memory.longAt(textEnds.address(), number) - start);
    }
}
