package dev.sparrow.serve.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.regex.Pattern;

/** Who may call the server. */
public sealed interface Access {
    String TOKEN_VARIABLE = "SPARROW_SERVE_TOKEN";

    /** Anyone who can reach it. */
    record Open() implements Access {}

    /** Programs on this machine, but no web page that a browser there has open. {@code host} is the name that it listens on. */
    record Local(String host) implements Access {
        private static final Pattern LOOPBACK =
                Pattern.compile("(?i)([\\w.-]+\\.)?localhost\\.?|127(\\.\\d{1,3}){3}|\\[[0-9a-f:.]+]");

        /** A page can point a name of its own at 127.0.0.1, but that name then shows in {@code Host}. */
        boolean isOwnName(String name) {
            return name.equalsIgnoreCase(host) || LOOPBACK.matcher(name).matches();
        }
    }

    /** Callers who know a secret. It keeps only a hash, so that comparing takes the same time whatever is sent. */
    final class Token implements Access {
        private static final int SHORTEST = 16;
        private static final int LONGEST = 1024;

        private final byte[] hash;

        /** Spaces and line ends around the text are dropped. The origin is for messages. */
        public Token(String text, String origin) {
            String token = text.strip();
            if (token.length() < SHORTEST
                    || token.length() > LONGEST
                    || !token.chars().allMatch(c -> c > ' ' && c <= '~')) {
                throw new BadInputException(
                        "The token in " + origin + " must be " + SHORTEST + " to " + Wording.count(LONGEST)
                                + " ASCII characters with no space. \"openssl rand -hex 32\" makes one.");
            }
            hash = hashOf(token);
        }

        public static Token read(Path file) {
            try (InputStream input = Files.newInputStream(file)) {
                return new Token(new String(input.readNBytes(2 * LONGEST), StandardCharsets.UTF_8), file.toString());
            } catch (IOException e) {
                throw Wording.cannot("read the token in", file, e);
            }
        }

        boolean matches(String sent) {
            return MessageDigest.isEqual(hash, hashOf(sent));
        }

        private static byte[] hashOf(String token) {
            try {
                return MessageDigest.getInstance("SHA-256").digest(token.getBytes(StandardCharsets.UTF_8));
            } catch (NoSuchAlgorithmException e) {
                throw new IllegalStateException("Every JVM has SHA-256", e);
            }
        }
    }
}
