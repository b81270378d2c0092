package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.InputLists;
import dev.sparrow.device.internal.sparse.JaggedBatch;
import java.util.Arrays;

/** Joins the lists of many features into one jagged batch, and refuses a list whose bags do not add up. */
final class CombineKernel {
    private static final int ITEMS_PER_PART = 8192;

    private final JaggedBatch result;
    private final InputLists.Entry[] lists;
    private final int[] firstIds;
    private final int[] firstBags;
    private final boolean weighted;
    private final long items;

    CombineKernel(Op.Combine op) {
        result = op.result();
        lists = new InputLists.Entry[op.lists().count()];
        firstIds = new int[lists.length];
        firstBags = new int[lists.length];
        long ids = 0;
        long bags = 0;
        for (int list = 0; list < lists.length; list++) {
            lists[list] = op.lists().entry(list);
            firstIds[list] = (int) ids;
            firstBags[list] = (int) bags;
            ids += lists[list].form().ids();
            bags += lists[list].form().bags();
        }
        if (ids > op.room()) {
            throw JaggedBatch.tooManyIds("A batch", ids, op.room());
        }
        if (bags != op.bags()) {
            throw Op.Combine.wrongBagCount(bags, op.bags());
        }
        items = ids + bags;
        weighted = Arrays.stream(lists).anyMatch(list -> list.form().weighted());
        Memory.setInt(result.weighted().address(), 0, weighted ? 1 : 0);
        Memory.setInt(result.offsets().address(), bags, (int) ids);
    }

    Task task() {
        int listsPerPart = Math.clamp((long) lists.length * ITEMS_PER_PART / (items + 1), 1, Integer.MAX_VALUE);
        return Task.ranges(lists.length, listsPerPart, (from, to, _) -> {
            for (int list = from; list < to; list++) {
                copyIds(lists[list], result.ids().address() + (long) firstIds[list] * Long.BYTES);
                rebaseOffsets(list);
                if (weighted) {
                    copyWeights(lists[list], result.weights().address() + (long) firstIds[list] * Float.BYTES);
                }
            }
        });
    }

    private static void copyIds(InputLists.Entry list, long target) {
        long source = list.ids().address();
        if (list.form().idBytes() == Long.BYTES) {
            Memory.copy(source, target, list.ids().bytes());
            return;
        }
        for (int i = 0; i < list.form().ids(); i++) {
            Memory.setLong(target, i, Memory.intAt(source, i));
        }
    }

    private static void copyWeights(InputLists.Entry list, long target) {
        if (list.form().weighted()) {
            Memory.copy(list.weights().address(), target, list.weights().bytes());
            return;
        }
        for (int i = 0; i < list.form().ids(); i++) {
            Memory.setFloat(target, i, 1);
        }
    }

    private void rebaseOffsets(int list) {
        InputLists.Form form = lists[list].form();
        long source = lists[list].bounds().address();
        long target = result.offsets().address() + (long) firstBags[list] * Integer.BYTES;
        boolean sound = form.bounds() == InputLists.Bounds.LENGTHS
                ? addUpLengths(source, form, firstIds[list], target)
                : shiftOffsets(source, form, firstIds[list], target);
        if (!sound) {
            throw Op.Combine.unsoundList(list, form.ids());
        }
    }

    private static boolean addUpLengths(long lengths, InputLists.Form form, int base, long target) {
        long sum = 0;
        int signs = 0;
        for (int bag = 0; bag < form.bags(); bag++) {
            Memory.setInt(target, bag, base + (int) sum);
            int length = Memory.intAt(lengths, bag);
            signs |= length;
            sum += length;
        }
        return signs >= 0 && sum == form.ids();
    }

    private static boolean shiftOffsets(long offsets, InputLists.Form form, int base, long target) {
        boolean sound = form.bags() == 0 ? form.ids() == 0 : Memory.intAt(offsets, 0) == 0;
        int previous = 0;
        for (int bag = 0; bag < form.bags(); bag++) {
            int offset = Memory.intAt(offsets, bag);
            sound &= offset >= previous;
            Memory.setInt(target, bag, base + offset);
            previous = offset;
        }
        boolean ends = form.bounds() == InputLists.Bounds.OFFSETS || Memory.intAt(offsets, form.bags()) == form.ids();
        return sound && ends && previous <= form.ids();
    }
}
