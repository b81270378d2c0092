package dev.sparrow.network.internal.program;

import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.network.internal.graph.Forward;
import dev.sparrow.network.internal.graph.WeightLayout;
import java.util.ArrayList;
import java.util.List;

/** Takes the nodes in order, and lets each operator write its operations. */
sealed class ForwardLowering implements Forward permits BackwardLowering {
    final Placement plan;
    final WeightLayout layout;
    final Storage storage;
    final List<Integer> bufferWidths;
    int node;
    int time;

    private final boolean trains;
    private final int rows;
    private final List<Op> ops = new ArrayList<>();

    /** Moves wait here, so that neighbours become one operation. */
    private final List<Op.Columns> moves = new ArrayList<>();

    ForwardLowering(Placement plan, WeightLayout layout, Storage storage, int rows, boolean trains) {
        this.plan = plan;
        this.layout = layout;
        this.storage = storage;
        this.rows = rows;
        this.trains = trains;
        bufferWidths = new ArrayList<>(plan.bufferWidths());
    }

    List<Op> lower() {
        for (node = 0; node < plan.nodes(); node++) {
            time = node;
            plan.operator(node).forward(this);
            flush();
        }
        return ops();
    }

    @Override
    public int inputCount() {
        return plan.inputs(node).size();
    }

    @Override
    public int inputWidth(int index) {
        return plan.width(plan.inputs(node).get(index));
    }

    @Override
    public Matrix input(int index) {
        return at(plan.value(plan.inputs(node).get(index)));
    }

    @Override
    public Matrix output() {
        return at(plan.value(node));
    }

    @Override
    public Matrix kept() {
        return at(plan.kept(node));
    }

    @Override
    public Matrix weights(int index) {
        return layout.ofNode(node).get(index).in(storage.weights());
    }

    @Override
    public int index() {
        return node;
    }

    @Override
    public boolean trains() {
        return trains;
    }

    @Override
    public void emit(Op op) {
        if (op instanceof Op.MoveColumns more) {
            more.moves().forEach(move -> move(move.from(), move.to(), move.add()));
        } else {
            flush();
            ops.add(op);
        }
    }

    @Override
    public void copy(Matrix from, Matrix to) {
        if (from.address(0, 0) != to.address(0, 0) || from.stride() != to.stride()) {
            move(from, to, false);
        }
    }

    @Override
    public void clear(Matrix matrix) {
        move(Matrix.repeated(storage.zeros(matrix.columns()), rows, matrix.columns()), matrix, false);
    }

    Matrix at(Slot slot) {
        return at(slot, time);
    }

    Matrix at(Slot slot, int when) {
        return storage.buffer(slot.buffer(), bufferWidths.get(slot.buffer()), when)
                .firstRows(rows)
                .columnRange(slot.first(), slot.width());
    }

    void move(Matrix from, Matrix to, boolean add) {
        if (to.columns() == 0) {
            return;
        }
        if (!moves.isEmpty()
                && moves.getLast().add() == add
                && adjoin(moves.getLast().from(), from)
                && adjoin(moves.getLast().to(), to)) {
            Op.Columns before = moves.removeLast();
            moves.add(new Op.Columns(widened(before.from(), from), widened(before.to(), to), add));
        } else {
            moves.add(new Op.Columns(from, to, add));
        }
    }

    /** Ends a node too, since the next may read what this one moves.  */
    void flush() {
        if (!moves.isEmpty()) {
            ops.add(new Op.MoveColumns(List.copyOf(moves), rows));
            moves.clear();
        }
    }

    List<Op> ops() {
        return List.copyOf(ops);
    }

    /** Both have to lie in one buffer. */
    private static boolean adjoin(Matrix left, Matrix right) {
        return left.stride() == right.stride()
                && left.columns() + right.columns() <= left.stride()
                && left.address(0, left.columns()) == right.address(0, 0)
                && left.buffer().address() + left.buffer().bytes()
                        == right.buffer().address() + right.buffer().bytes();
    }

    private static Matrix widened(Matrix left, Matrix right) {
        return new Matrix(left.buffer(), left.rows(), left.columns() + right.columns(), left.stride(), false);
    }
}
