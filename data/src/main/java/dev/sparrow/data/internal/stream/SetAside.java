package dev.sparrow.data.internal.stream;

import java.util.Optional;

/**
 * A record, or a whole file, that is not learnt.
 *
 * @param reason starts with its place
 * @param record the start of a message's text. A row can be found in its file
 */
record SetAside(String reason, boolean wholeFile, Optional<String> record) implements EventStream.Met {
    static SetAside row(String reason) {
        return new SetAside(reason, false, Optional.empty());
    }
}
