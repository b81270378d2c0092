package dev.sparrow.runtime;

import dev.sparrow.actors.internal.system.HostSystem;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.runtime.internal.cluster.Nodes;
import dev.sparrow.runtime.internal.embedded.EmbeddedSession;
import dev.sparrow.runtime.internal.embedded.Features;
import dev.sparrow.runtime.internal.process.JvmOptions;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * Embedding tables and their optimizers, for a trainer that keeps its own dense model.
 *
 * {@snippet :
 * try (EmbeddingRuntime tables = EmbeddingRuntime.builder()
 *         .table("item", 100_000_000, 32)
 *         .sum("clicked", "item")
 *         .batchSize(512)
 *         .open()) {
 *     for (int i = 0; i < batches.size(); i++) {
 *         if (i + 1 < batches.size()) {
 *             tables.prefetch(batches.get(i + 1));
 *         }
 *         float[] vectors = tables.forward(batches.get(i));
 *         tables.backward(model.learn(vectors));
 *     }
 * }
 * }
 *
 * <p>A step is {@link #forward}, then {@link #backward} or {@link #release}. A {@link #prefetch} changes only the time
 * that it takes. Vectors and gradients are 32-bit floats: a row of {@link #width} for each example, in which each feature
 * starts at its {@link #offset}. They are copied within the call.
 *
 * <p>One thread at a time may call a runtime. A call out of order throws {@link IllegalStateException}, and one with a bad
 * batch or gradient {@link BadInputException}. Neither changes anything. After any other failure, every call throws it
 * again.
 */
public final class EmbeddingRuntime implements AutoCloseable {
    private final EmbeddedSession session;

    private EmbeddingRuntime(EmbeddedSession session) {
        this.session = session;
    }

    /** Starts to describe a runtime. */
    public static Builder builder() {
        return new Builder();
    }

    /** The floats of one example. */
    public int width() {
        return session.features().width();
    }

    /** Where the feature starts among the floats of an example. Features lie in the order in which they were declared. */
    public int offset(String feature) {
        return session.features().named(feature).offset();
    }

    /** This host's place among those of the cluster, from 0. It is 0 without one. */
    public int rank() {
        return session.rank();
    }

    /** How many backward passes the tables have had. */
    public long step() {
        return session.step();
    }

    /** Starts to bring in the rows of the next batch, while this step is computed. Call it before this step's forward, or after. The next step's forward has to be given this very object. */
    public void prefetch(SparseBatch next) {
        session.prefetch(next.given());
    }

    /** Looks up the batch, with every update so far, and returns its vectors in a new array. */
    public float[] forward(SparseBatch batch) {
        float[] vectors = new float[session.floatsOf(batch.given())];
        forward(batch, MemorySegment.ofArray(vectors));
        return vectors;
    }

    /** Looks up the batch, with every update so far, and writes its vectors to the start of the segment. */
    public void forward(SparseBatch batch, MemorySegment vectors) {
        session.forward(batch.given(), vectors);
    }

    /** Ends the step with an update. The gradients lie as the vectors did, and are used as they are, with no scaling. */
    public void backward(float[] gradients) {
        session.requireExactly(gradients.length);
        backward(MemorySegment.ofArray(gradients));
    }

    /** Ends the step with an update, from the gradients at the start of the segment. The update runs on after the call. */
    public void backward(MemorySegment gradients) {
        session.backward(gradients);
    }

    /** Ends the step with no update. */
    public void release() {
        session.release();
    }

    /** Between two steps, saves the rows that have changed to the {@linkplain Builder#folder folder}, and returns the step. */
    public long checkpoint() {
        return checkpoint(new byte[0]);
    }

    /** Saves the tables and these bytes, such as your own model, both or neither. In a cluster, those of rank 0 are saved. */
    public long checkpoint(byte[] callerState) {
        return session.checkpoint(callerState);
    }

    /** Between two steps, goes back to the newest whole checkpoint, and forgets a prefetch. With none, it changes nothing. */
    public Optional<Checkpoint> restore() {
        return session.restore(OptionalLong.empty());
    }

    /** Goes back to the checkpoint of this step. The newest three are kept; those after it go with the next one that is saved. */
    public Checkpoint restore(long step) {
        return session.restore(OptionalLong.of(step)).orElseThrow();
    }

    /** Frees all threads and memory. It saves nothing, and may be called at any time, and again. */
    @Override
    public void close() {
        session.close();
    }

    /** Describes tables, the features that use them, and where they run. */
    public static final class Builder {
        private final List<Features.Declared> features = new ArrayList<>();
        private Overrides overrides = Overrides.NONE;
        private Optional<Path> folder = Optional.empty();
        private Optional<Nodes> hosts = Optional.empty();
        private Optional<HostSystem> actorSystem = Optional.empty();

        private Builder() {}

        /** A table. Its optimizer, learning rate, storage and sharding are settings under {@code tables.NAME}. Ids are hashed, and so may share a row, unless its {@code ids} is set to {@code identity}, {@code zch} or {@code exact}. */
        public Builder table(String name, long rows, int dim) {
            return declare(name, dim).set(Wording.key("tables", name, "rows"), String.valueOf(rows));
        }

        /** A table with no size, in which each id has a row to itself. It grows in memory, and then on SSD. */
        public Builder table(String name, int dim) {
            return declare(name, dim).set(Wording.key("tables", name, "ids"), "exact");
        }

        private Builder declare(String name, int dim) {
            if (name.equals("default")) {
                throw new BadInputException(
                        "\"default\" stands for all tables in the settings. Give the table another name.");
            }
            return set(Wording.key("tables", name, "dim"), String.valueOf(dim));
        }

        /** A feature whose vector is the sum of its ids' rows, or zeros if it has none. Features may share a table. */
        public Builder sum(String feature, String table) {
            return feature(new Features.Declared(feature, table, Pooling.SUM, OptionalInt.empty()));
        }

        /** A feature whose vector is the mean of its ids' rows, or zeros if it has none. */
        public Builder mean(String feature, String table) {
            return feature(new Features.Declared(feature, table, Pooling.MEAN, OptionalInt.empty()));
        }

        /** A feature that has a vector for each of up to {@code length} ids, in their order, and then zeros. */
        public Builder sequence(String feature, String table, int length) {
            return feature(new Features.Declared(feature, table, Pooling.SUM, OptionalInt.of(length)));
        }

        /** The most examples that this process gives in one batch. This is the setting {@code train.batch-size}. */
        public Builder batchSize(int examples) {
            return set("train.batch-size", String.valueOf(examples));
        }

        /** Reads settings from a HOCON file. A later file wins over an earlier one. */
        public Builder config(Path file) {
            overrides = overrides.withFile(file);
            return this;
        }

        /** Sets one key, such as {@code set("tables.item.storage", "ssd")}. It wins over every file. */
        public Builder set(String key, String value) {
            overrides = overrides.with(key, value);
            return this;
        }

        /** The folder for checkpoints, and for rows on SSD unless {@code store.directory} is set. It is locked while the runtime is open. */
        public Builder folder(Path path) {
            folder = Optional.of(FileIo.requireOnDisk(path));
            return this;
        }

        /**
         * Spreads the tables over so many hosts, each of which opens a runtime like this one and makes the same calls with its own
         * examples. A row gets the sum of all hosts' gradients. They share the {@link #folder}, and one of them has to be the first
         * seed, by its settings {@code cluster.host} and {@code cluster.port}.
         */
        public Builder cluster(List<String> seedNodes, int count) {
            hosts = Optional.of(Nodes.at(seedNodes, count));
            return this;
        }

        /** Runs the devices' actors in your own Akka {@code ActorSystem}, typed or classic, which stays up when the runtime closes. */
        public Builder actorSystem(Object system) {
            actorSystem = Optional.of(HostSystem.of(system));
            return this;
        }

        /**
         * Opens the runtime, at step 0. In a cluster, it waits for the other hosts.
         *
         * @throws BadInputException if a table, a feature or a setting cannot be used
         */
        public EmbeddingRuntime open() {
            JvmOptions.require();
            return new EmbeddingRuntime(new EmbeddedSession(
                    new EmbeddedSession.Setup(overrides.settings(), List.copyOf(features), folder, hosts, actorSystem),
                    NodeLostException::new));
        }

        private Builder feature(Features.Declared feature) {
            features.add(feature);
            return this;
        }
    }
}
