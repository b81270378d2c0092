package dev.sparrow.model.internal.safetensors;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.config.internal.json.IfAbsent;
import dev.sparrow.config.internal.json.Json;
import dev.sparrow.config.internal.json.Within;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.model.internal.saved.Damage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads float tensors from a safetensors file, a stretch at a time. */
public final class SafetensorsFile implements AutoCloseable {
    static final long MAX_HEADER_BYTES = 100_000_000;
    private static final int CHUNK_VALUES = 1 << 16;

    enum Dtype {
        @JsonProperty("F32")
        F32(4),
        @JsonProperty("F64")
        F64(8),
        @JsonProperty("F16")
        F16(2),
        @JsonProperty("BF16")
        BF16(2),
        @JsonProperty("I64")
        I64(8),
        @JsonProperty("U8")
        U8(1);

        final int bytes;

        Dtype(int bytes) {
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

    /** A tensor in the header. Its offsets count from the header's end. */
    record TensorEntry(
            Dtype dtype,
            @Within(max = TableSpec.MAX_ROWS) List<Long> shape,
            @Within List<Long> dataOffsets) {}

    @JsonIgnoreProperties("__metadata__")
    private static final class Header extends TreeMap<String, TensorEntry> {}

    private record Described(
            @JsonProperty("__metadata__") @IfAbsent("{}") Map<String, String> metadata) {}

    private record Tensor(Dtype type, List<Long> shape, long position) {}

    private final Path file;
    private final FileChannel channel;
    private final Map<String, Tensor> tensors = new HashMap<>();
    private final Map<String, String> metadata;
    private final ByteBuffer chunk =
            ByteBuffer.allocate(CHUNK_VALUES * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);

    private SafetensorsFile(Path file, FileChannel opened) throws IOException {
        this.file = file;
        ByteBuffer header = readHeader(file, opened);
        long dataStart = (long) Long.BYTES + header.remaining();
        String json = StandardCharsets.UTF_8.decode(header).toString();
        placeTensors(Json.read(json, Header.class, file), dataStart, opened.size() - dataStart);
        metadata = Json.read(json, Described.class, file).metadata();
        channel = FileChannel.open(file);
    }

    public static SafetensorsFile open(Path file) {
        if (Files.isDirectory(file)) {
            throw new BadInputException(
                    file + " is a folder. To start from a model, first export it with --format safetensors.");
        }
        try (var channel = FileChannel.open(file)) {
            return new SafetensorsFile(file, channel);
        } catch (IOException e) {
            throw Wording.cannot("read", file, e);
        }
    }

    Map<String, String> metadata() {
        return metadata;
    }

    public Map<String, List<Long>> shapes() {
        Map<String, List<Long>> shapes = new TreeMap<>();
        tensors.forEach((name, tensor) -> shapes.put(name, tensor.shape()));
        return shapes;
    }

    /** Refuses a file that does not hold exactly these tensors, and names each that differs. */
    public void expect(Map<String, List<Long>> wanted) {
        tensors.forEach((name, tensor) -> {
            if (tensor.type() == Dtype.U8) {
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
        if (tensor.type() == Dtype.I64 || tensor.type() == Dtype.U8) {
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
        if (tensor.type() != Dtype.I64) {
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

    private static ByteBuffer readHeader(Path file, FileChannel channel) throws IOException {
        ByteBuffer size = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        FileIo.readFully(channel, 0, size);
        long headerBytes = size.getLong(0);
        if (headerBytes < 2 || headerBytes > Math.min(MAX_HEADER_BYTES, channel.size() - Long.BYTES)) {
            throw new BadInputException(
                    file + " is not a safetensors file. Write one with safetensors.torch.save_file.");
        }
        ByteBuffer json = ByteBuffer.allocate((int) headerBytes);
        FileIo.readFully(channel, Long.BYTES, json);
        return json.flip();
    }

    private void placeTensors(Header header, long dataStart, long dataBytes) {
        header.forEach((name, entry) -> {
            List<Long> range = entry.dataOffsets();
            double bytes =
                    entry.shape().stream().mapToDouble(Long::doubleValue).reduce(entry.dtype().bytes, (a, b) -> a * b);
            if (range.size() != 2
                    || range.getLast() > dataBytes
                    || (double) (range.getLast() - range.getFirst()) != bytes) {
                throw Damage.in(
                        file,
                        "the data_offsets of " + Wording.quote(name)
                                + " must be a range of the tensor's size inside the file, which may be cut short");
            }
            tensors.put(name, new Tensor(entry.dtype(), entry.shape(), dataStart + range.getFirst()));
        });
    }
}
