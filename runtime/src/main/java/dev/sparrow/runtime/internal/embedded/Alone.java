package dev.sparrow.runtime.internal.embedded;

/** A runtime that is not in a cluster. */
final class Alone implements Company {
    private final Optional<ModelFolder> folder;
    private final Keeper keeper;
    private final StoreSettings store;

    Alone(Optional<Path> path, ModelSpec tables, Settings settings) {
        folder = path.map(ModelFolder::claim);
        keeper = new Keeper(folder, tables, settings);
        store = settings.store();
    }

    @Override
    public int rank() {
        return 0;
    }

    @Override
    public Verdict ask(Report report) {
        return keeper.decide(List.of(report));
    }

    @Override
    public Optional<Network> network(Spread spread, int start) {
        return Optional.empty();
    }

    @Override
    public Segments segments() {
        return folder.orElseThrow();
    }

    @Override
    public Supplier<StoreFolder> store() {
        return StoreFolders.inside(store, folder.map(ModelFolder::path).orElse(FileIo.temporaryFolder()));
    }

    @Override
    public CompletableFuture<String> lost() {
        return new CompletableFuture<>();
    }

    @Override public void part(Runnable endSteps) {}

@Override public void close() {
        folder.ifPresent(ModelFolder::close);
    }
}
