package dev.sparrow.model.internal.encoding;

import java.util.Optional;

/** Reads a text that comes from no file, with the spelling that a model has kept. */
record LoneSpelling(KnownSpelling known) implements Spelling {
    @Override
    public boolean isSurelyPlain(byte[] text, int from, int to) {
        boolean mayBeSpeltOtherwise =
                known instanceof NumberSpelling && from < to && Double.isNaN(CellText.number(text, from, to));
        return !mayBeSpeltOtherwise && known.isSurelyPlain(text, from, to);
    }

    @Override
    public Optional<String> toPlain(String cell) {
        return known.toPlainAlone(cell);
    }

    @Override
    public String guess(String cell) {
        return known.guess(cell);
    }

    @Override
    public String doubt() {
        return known instanceof NumberSpelling
                ? "could have a decimal mark or a thousands separator, and the training files did not show which. Give a number in the place of the text."
                : "could start with the day or with the month, and the training files did not show which. Write it like 2024-01-31.";
    }
}
