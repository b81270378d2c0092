package dev.sparrow.network.internal.graph;

import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.Vectors;
import dev.sparrow.device.internal.memory.Matrix;
import java.util.Optional;

/** What an operator sees of its node while a forward pass is compiled. A buffer is kept only for the steps that ask for it. */
public interface Forward {
    int inputCount();

    int inputWidth(int index);

    Matrix input(int index);

    Matrix output();

    /** See {@link Operator#keptWidth}. */
    Matrix kept();

    /** A parameter of this node. A vector is one row. */
    Matrix weights(int index);

    /** The node's place in the graph. */
    int index();

    /** Whether the program may be used for training. */
    boolean trains();

    void emit(Op op);

    /** Copies, unless the plan has put the one where the other is. */
    void copy(Matrix from, Matrix to);

    void clear(Matrix matrix);

    /** The first input as vectors. If there are more than so many inputs, the last is their fill. */
    default Vectors vectors(int inputs, int dim) {
        return shaped(input(0), inputs, dim);
    }

    /** Any matrix as vectors, with the fill that {@link #vectors} has. */
    default Vectors shaped(Matrix values, int inputs, int dim) {
        return new Vectors(values, dim, inputCount() > inputs ? Optional.of(input(inputs)) : Optional.empty());
    }
}
