package dev.sparrow.device.internal.sparse;

import dev.sparrow.config.BadInputException;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import java.util.Arrays;
import java.util.Objects;

/**
 * The ids of many features, one list each, in a buffer that describes itself and so can travel as it is. A directory
 * at the start gives each list's form and the offsets of its parts.
 */
public record InputLists(Buffer buffer) {
    static final int HEADER_BYTES = 8;
    static final int ENTRY_BYTES = 40;

    /** How a list says where its bags end. */
    public enum Bounds {
        LENGTHS,
        /** The start of each bag; the last one runs to the end of the ids. */
        OFFSETS,
        OFFSETS_WITH_END;

        int count(int bags) {
            return this == OFFSETS_WITH_END ? bags + 1 : bags;
        }
    }

    /** The form of one list. {@code idBytes} is 4 or 8. */
    public record Form(int bags, int ids, int idBytes, Bounds bounds, boolean weighted) {}

    /** One list. {@code weights} is empty unless the form is weighted. */
    public record Entry(Form form, Buffer ids, Buffer bounds, Buffer weights) {
        public long id(int index) {
            return form.idBytes() == Long.BYTES
                    ? Memory.longAt(ids.address(), index)
                    : Memory.intAt(ids.address(), index);
        }

        public float weight(int index) {
            return form.weighted() ? Memory.floatAt(weights.address(), index) : 1;
        }

        /** Where the bag ends that starts at this id, checked to lie inside the list. */
        public int bagEnd(int bag, int start) {
            boolean last = bag == form.bags() - 1;
            long end = switch (form.bounds()) {
                case LENGTHS -> (long) start + Memory.intAt(bounds.address(), bag);
                case OFFSETS -> last ? form.ids() : Memory.intAt(bounds.address(), bag + 1);
                case OFFSETS_WITH_END -> Memory.intAt(bounds.address(), bag + 1);
            };
            if (end < start || end > form.ids() || (last && end < form.ids())) {
                throw new BadInputException("The bags of a list do not add up to its " + form.ids() + " ids.");
            }
            return (int) end;
        }
    }

    /** The room that the lists can take at most. */
    public static long maxBytes(int lists, long bags, long ids) {
        long paddingAndEnds = 4L * Long.BYTES * lists;
        return HEADER_BYTES
                + (long) lists * ENTRY_BYTES
                + paddingAndEnds
                + bags * Integer.BYTES
                + ids * (Long.BYTES + Float.BYTES);
    }

    public int count() {
        return Memory.intAt(buffer.slice(0, HEADER_BYTES).address(), 0);
    }

    /** The list at this index, checked to lie inside the buffer. */
    public Entry entry(int index) {
        long at = directoryEntry(index);
        int flags = Memory.intAt(at, 2);
        Bounds bounds = Bounds.values()[Memory.intAt(at, 3)];
        var form = new Form(
                Memory.intAt(at, 0),
                Memory.intAt(at, 1),
                (flags & 1) == 0 ? Integer.BYTES : Long.BYTES,
                bounds,
                (flags & 2) != 0);
        return new Entry(
                form,
                buffer.slice(Memory.longAt(at, 2), (long) form.ids() * form.idBytes()),
                buffer.slice(Memory.longAt(at, 3), (long) bounds.count(form.bags()) * Integer.BYTES),
                buffer.slice(Memory.longAt(at, 4), form.weighted() ? (long) form.ids() * Float.BYTES : 0));
    }

    /** How much of the buffer the lists take, and no more than it has, whatever the directory says. */
    public long usedBytes() {
        long end = HEADER_BYTES + (long) count() * ENTRY_BYTES;
        if (end > HEADER_BYTES && end <= buffer.bytes()) {
            long last = directoryEntry(count() - 1);
            boolean weighted = (Memory.intAt(last, 2) & 2) != 0;
            end = Memory.longAt(last, 4) + (weighted ? (long) Memory.intAt(last, 1) * Float.BYTES : 0);
        }
        return Math.clamp(end, HEADER_BYTES, buffer.bytes());
    }

    /** Starts to lay out this many lists, over whatever the buffer held. */
    public Builder build(int lists) {
        Memory.setInt(buffer.slice(0, HEADER_BYTES).address(), 0, lists);
        return new Builder(this, HEADER_BYTES + (long) lists * ENTRY_BYTES);
    }

    private long directoryEntry(int index) {
        return buffer.slice(HEADER_BYTES + (long) index * ENTRY_BYTES, ENTRY_BYTES)
                .address();
    }

    /** Lays out lists one after another. The caller fills the parts of each entry. */
    public static final class Builder {
        private final InputLists lists;
        private int added;
        private long bytes;

        private Builder(InputLists lists, long bytes) {
            this.lists = lists;
            this.bytes = bytes;
        }

        public Entry add(Form form) {
            long at = lists.directoryEntry(Objects.checkIndex(added, lists.count()));
            Memory.setInt(at, 0, form.bags());
            Memory.setInt(at, 1, form.ids());
            Memory.setInt(at, 2, (form.idBytes() == Long.BYTES ? 1 : 0) | (form.weighted() ? 2 : 0));
            Memory.setInt(at, 3, Arrays.asList(Bounds.values()).indexOf(form.bounds()));
            Memory.setLong(at, 2, reserve((long) form.ids() * form.idBytes()));
            Memory.setLong(at, 3, reserve((long) form.bounds().count(form.bags()) * Integer.BYTES));
            Memory.setLong(at, 4, reserve(form.weighted() ? (long) form.ids() * Float.BYTES : 0));
            return lists.entry(added++);
        }

        /** How much of the buffer the lists take so far. */
        public long bytes() {
            return bytes;
        }

        private long reserve(long length) {
            long offset = bytes;
            bytes += Math.ceilDiv(length, Long.BYTES) * Long.BYTES;
            return offset;
        }
    }
}
