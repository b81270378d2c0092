package dev.sparrow.data.internal.csv;

import dev.sparrow.model.internal.encoding.CellText;

/** The rules that the index and the tokenizer have to agree on. A quote opens only at the start of a cell. */
record CsvSyntax(byte separator) {
    static final byte QUOTE = '"';

    /** Takes the separator that stands most often in the header, outside quotes. A comma wins a tie. */
    static CsvSyntax detect(byte[] text, int from, int to) {
        byte[] candidates = {',', '\t', ';'};
        int[] counts = new int[candidates.length];
        boolean quoted = false;
        for (int i = CellText.skipSpace(text, from, to); i < to && (quoted || text[i] != '\n'); i++) {
            quoted ^= text[i] == QUOTE;
            for (int c = 0; c < candidates.length; c++) {
                counts[c] += !quoted && text[i] == candidates[c] ? 1 : 0;
            }
        }
        int best = 0;
        for (int c = 1; c < candidates.length; c++) {
            best = counts[c] > counts[best] ? c : best;
        }
        return new CsvSyntax(candidates[best]);
    }

    int skipPadding(byte[] text, int from, int to) {
        while (from < to && isPadding(text[from])) {
            from++;
        }
        return from;
    }

    /** Whether the line that starts here holds nothing. */
    boolean isBlank(byte[] text, int from, int to) {
        int first = skipPadding(text, from, to);
        return first == to || text[first] == '\n';
    }

    boolean opensCell(byte[] text, int recordStart, int quote) {
        int before = quote;
        while (before > recordStart && isPadding(text[before - 1])) {
            before--;
        }
        return before == recordStart || text[before - 1] == separator;
    }

    private boolean isPadding(byte b) {
        return b != separator && (b == ' ' || b == '\t' || b == '\r');
    }
}
