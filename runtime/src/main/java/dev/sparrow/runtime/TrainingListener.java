package dev.sparrow.runtime;

/** Hears how a run is going. It is called on the thread that trains, so it should be quick. */
public interface TrainingListener {

    /** A line for a person to read, such as what was inferred about a column. Its wording may change. */
    default void note(String line) {}

    /** Called during each other pass over the input, with what it is for, whose wording may change, and the share that is done. */
    default void reading(String pass, double share) {}

    /** Called after every step, with the examples done and to do in all epochs, and that step's mean loss. With {@code train.epochs = auto}, the epochs that count are those begun so far. On a stream, it is called after every few steps, with 0 to do in all. */
    default void progress(long examplesDone, long examplesInAll, double loss) {}
}
