package dev.sparrow.model.internal.safetensors;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Json;
import dev.sparrow.config.internal.Section;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.engine.internal.file.FileIo;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.engine.internal.memory.Memory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads float tensors from a safetensors file, a stretch at a time. */
public final class SafetensorsFile implements AutoCloseable {
    private static final long MAX_HEADER_BYTES = 100_000_000;
    private static final int CHUNK_VALUES = 1 << 16;

    private enum Type {
        F32(4),
        F64(8),
        F16(2),
        BF16(2),
        I64(8),
        U8(1);

        final int bytes;

        Type(int bytes) {
            this.bytes = bytes;
        }

        float next(ByteBuffer values) {
            return switch (this) {
                case F32 -> values.getFloat();
                case F64 -> (float) values.getDouble();
                case F16 -> Float.float16ToFloat(values.getShort());
                case BF16 -> Float.intBitsToFloat(values.getShort() << 16);
                case I64, U8 -> throw new IllegalStateException(this + " is no float");
            };
        }
    }

    private record Tensor(Type type, List<Long> shape, long position) {}

    private final Path file;
    private final FileChannel channel;
    private final Map<String, Tensor> tensors;
    private final ByteBuffer chunk =
            ByteBuffer.allocate(CHUNK_VALUES * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);

    private SafetensorsFile(Path file, Map<String, Tensor> tensors) throws IOException {
        this.file = file;
        this.tensors = tensors;
        channel = FileChannel.open(file);
    }

    public static SafetensorsFile open(Path file) {
        if (Files.isDirectory(file)) {
            throw new BadInputException(
                    file + " is a folder. To start from a model, first export it with --format safetensors.");
        }
        try (var channel = FileChannel.open(file)) {
            return new SafetensorsFile(file, readHeader(file, channel));
        } catch (IOException e) {
            throw Wording.cannot("read", file, e);
        }
    }

    public Map<String, List<Long>> shapes() {
        Map<String, List<Long>> shapes = new TreeMap<>();
        tensors.forEach((name, tensor) -> shapes.put(name, tensor.shape()));
        return shapes;
    }

    /** Refuses a file that does not hold exactly these tensors, and names each that differs. */
    public void expect(Map<String, List<Long>> wanted) {
        tensors.forEach((name, tensor) -> {
            if (tensor.type() == Type.U8) {
                throw wrongType(name, "floats. Packed rows cannot be trained on: export with --bits 32");
            }
        });
        Map<String, List<Long>> found = shapes();
        List<String> faults = new ArrayList<>();
        wanted.forEach((name, shape) -> {
            List<Long> actual = found.remove(name);
            if (!shape.equals(actual)) {
                faults.add(Wording.printable(name) + (actual == null ? " is missing; it" : " is " + actual + ", but")
                        + " must be " + shape);
            }
        });
        found.keySet().forEach(name -> faults.add(Wording.printable(name) + " is not part of this model"));
        if (!faults.isEmpty()) {
            throw new BadInputException(file + " does not fit the model:\n  " + String.join("\n  ", faults));
        }
    }

    /** Fills host memory with the tensor's values from the one at {@code first} on. */
    public void read(String name, long first, Buffer target) {
        Tensor tensor = requireNonNull(tensors.get(name));
        if (tensor.type() == Type.I64 || tensor.type() == Type.U8) {
            throw wrongType(name, "floats");
        }
        long count = target.bytes() / Float.BYTES;
        try {
            for (long done = 0; done < count; ) {
                chunk.clear().limit((int) Math.min(CHUNK_VALUES, count - done) * tensor.type().bytes);
                FileIo.readFully(channel, tensor.position() + (first + done) * tensor.type().bytes, chunk);
                for (chunk.flip(); chunk.hasRemaining(); ) {
                    Memory.setFloat(target.address(), done++, tensor.type().next(chunk));
                }
            }
        } catch (IOException e) {
            throw Wording.cannot("read", file, e);
        }
        if (!target.holdsFiniteFloats()) {
            throw new BadInputException(file + ": " + Wording.printable(name) + " holds a value that is not finite.");
        }
    }

    /** Likewise, for a tensor of 64-bit integers. */
    public void readLongs(String name, long first, Buffer target) {
        Tensor tensor = requireNonNull(tensors.get(name));
        if (tensor.type() != Type.I64) {
            throw wrongType(name, "I64");
        }
        try {
            FileIo.readFully(
                    channel,
                    tensor.position() + first * Long.BYTES,
                    target.onHost().asByteBuffer());
        } catch (IOException e) {
            throw Wording.cannot("read", file, e);
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw Wording.cannot("close", file, e);
        }
    }

    private BadInputException wrongType(String name, String wanted) {
        return new BadInputException(file + ": " + Wording.printable(name) + " is "
                + requireNonNull(tensors.get(name)).type() + ", but must be " + wanted + ".");
    }

    private static Map<String, Tensor> readHeader(Path file, FileChannel channel) throws IOException {
        ByteBuffer size = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        FileIo.readFully(channel, 0, size);
        long headerBytes = size.getLong(0);
        if (headerBytes < 2 || headerBytes > Math.min(MAX_HEADER_BYTES, channel.size() - Long.BYTES)) {
            throw new BadInputException(
                    file + " is not a safetensors file. Write one with safetensors.torch.save_file.");
        }
        ByteBuffer json = ByteBuffer.allocate((int) headerBytes);
        FileIo.readFully(channel, Long.BYTES, json);
        Section header = Json.parse(StandardCharsets.UTF_8.decode(json.flip()).toString(), file);
        long dataStart = Long.BYTES + headerBytes;
        Map<String, Tensor> tensors = new HashMap<>();
        for (String name : header.keys()) {
            if (!name.equals("__metadata__")) {
                tensors.put(name, tensor(header.section(name), dataStart, channel.size() - dataStart));
            }
        }
        return tensors;
    }

    private static Tensor tensor(Section entry, long dataStart, long dataBytes) {
        Type type = Type.valueOf(entry.oneOf(
                "dtype", Arrays.stream(Type.values()).map(Type::name).toList()));
        List<Long> shape = entry.wholes("shape", 0, TableSpec.MAX_ROWS);
        List<Long> range = entry.wholes("data_offsets", 0, Long.MAX_VALUE);
        double bytes = shape.stream().mapToDouble(Long::doubleValue).reduce(type.bytes, (a, b) -> a * b);
        if (range.size() != 2
                || range.getLast() > dataBytes
                || (double) (range.getLast() - range.getFirst()) != bytes) {
            throw entry.invalid("data_offsets", "a range of the tensor's size inside the file, which may be cut short");
        }
        return new Tensor(type, shape, dataStart + range.getFirst());
    }
}
