package dev.sparrow.data.internal.spelling;

import dev.sparrow.model.internal.encoding.Spelling;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Is worked out only when a cell needs it, since that takes a pass which a plain file can do without. Thread-safe. */
final class LazySpelling implements Spelling {
    private final Spelling screen;
    private final Supplier<Spelling> decision;
    private volatile @Nullable Spelling decided;

    /** Cells that are plain to {@code screen} need no decision. {@code decision} gives the same on every call. */
    LazySpelling(Spelling screen, Supplier<Spelling> decision) {
        this.screen = screen;
        this.decision = decision;
    }

    @Override
    public boolean isSurelyPlain(byte[] text, int from, int to) {
        return screen.isSurelyPlain(text, from, to) || decided().isSurelyPlain(text, from, to);
    }

    @Override
    public Optional<String> toPlain(String cell) {
        return needsNoDecision(cell) ? Optional.of(cell) : decided().toPlain(cell);
    }

    @Override
    public String guess(String cell) {
        return needsNoDecision(cell) ? cell : decided().guess(cell);
    }

    @Override
    public String doubt() {
        return decided().doubt();
    }

    private boolean needsNoDecision(String cell) {
        byte[] text = cell.getBytes(StandardCharsets.UTF_8);
        return screen.isSurelyPlain(text, 0, text.length);
    }

    private Spelling decided() {
        Spelling spelling = decided;
        if (spelling == null) {
            spelling = decision.get();
            decided = spelling;
        }
        return spelling;
    }
}
