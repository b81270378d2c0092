package dev.sparrow.gpu.internal;

import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.InputLists;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** Input lists of random forms and contents. */
final class RandomLists {
    private RandomLists() {}

    /** List {@code i} has {@code bags[i]} bags of fewer than {@code longest} ids. */
    static InputLists of(Device device, Random random, int[] bags, int longest, LongSupplier ids) {
        long allBags = Arrays.stream(bags).sum();
        var lists = new InputLists(device.allocateHost(InputLists.maxBytes(bags.length, allBags, allBags * longest)));
        InputLists.Builder builder = lists.build(bags.length);
        boolean anyWeights = random.nextBoolean();
        for (int count : bags) {
            int[] lengths = random.ints(count, 0, longest).toArray();
            var form = new InputLists.Form(
                    count,
                    Arrays.stream(lengths).sum(),
                    random.nextBoolean() ? Integer.BYTES : Long.BYTES,
                    List.of(InputLists.Bounds.values()).get(random.nextInt(3)),
                    anyWeights && random.nextBoolean());
            fill(builder.add(form), lengths, random, ids);
        }
        return lists;
    }

    private static void fill(InputLists.Entry entry, int[] lengths, Random random, LongSupplier ids) {
        InputLists.Form form = entry.form();
        for (int i = 0; i < form.ids(); i++) {
            if (form.idBytes() == Long.BYTES) {
                Memory.setLong(entry.ids().address(), i, ids.getAsLong());
            } else {
                Memory.setInt(entry.ids().address(), i, (int) ids.getAsLong());
            }
            if (form.weighted()) {
                Memory.setFloat(entry.weights().address(), i, random.nextFloat(0.5f, 1.5f));
            }
        }
        int offset = 0;
        for (int bag = 0; bag < entry.bounds().bytes() / Integer.BYTES; bag++) {
            Memory.setInt(
                    entry.bounds().address(), bag, form.bounds() == InputLists.Bounds.LENGTHS ? lengths[bag] : offset);
            offset += bag < lengths.length ? lengths[bag] : 0;
        }
    }

    /** One list, in which every bag has the same length. */
    static InputLists ofEqualBags(Device device, int bags, int length, LongSupplier ids) {
        var lists = new InputLists(device.allocateHost(InputLists.maxBytes(1, bags, (long) bags * length)));
        var form = new InputLists.Form(bags, bags * length, Long.BYTES, InputLists.Bounds.LENGTHS, false);
        fill(lists.build(1).add(form), IntStream.range(0, bags).map(_ -> length).toArray(), new Random(0), ids);
        return lists;
    }
}
