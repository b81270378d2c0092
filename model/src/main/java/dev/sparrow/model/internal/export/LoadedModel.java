package dev.sparrow.model.internal.export;

/** One version of a model, ready for calls from any number of threads. It owns its export. */
public interface LoadedModel extends AutoCloseable {
    ExportFile export();

    /** Does what the first calls of so many threads would otherwise wait for. */
    void warm(int threads);

    /** For when no call is left. */
    @Override
    void close();
}
