package dev.sparrow.runtime.internal.embedded;

import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.runtime.internal.control.GroupMember;
import dev.sparrow.runtime.internal.control.LocalMember;
import dev.sparrow.runtime.internal.shard.StoreFolders;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A runtime that is not in a cluster. */
final class SingleHost implements HostGroup {
    private final Optional<ModelFolder> folder;
    private final CheckpointCoordinator coordinator;
    private final GroupMember member;

    SingleHost(Optional<Path> path, ModelSpec tables, Settings settings) {
        folder = path.map(ModelFolder::claim);
        coordinator = new CheckpointCoordinator(folder, tables, settings);
        member = new LocalMember(
                coordinator,
                folder,
                StoreFolders.inside(
                        settings.store(), folder.map(ModelFolder::path).orElse(FileIo.temporaryFolder())));
    }

    @Override
    public GroupMember member() {
        return member;
    }

    @Override
    public <T> T withTimeout(Supplier<T> call) {
        return call.get();
    }

    @Override
    public CompletableFuture<String> lost() {
        return new CompletableFuture<>();
    }

    @Override
    public void leave(Runnable endSteps) {}

    @Override
    public void close() {
        coordinator.close();
        folder.ifPresent(ModelFolder::close);
    }
}
