package dev.sparrow.serve.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;

/**
 * What to serve, where, and to whom.
 *
 * @param path an export, or a published folder
 * @param name the model's name in URLs
 * @param poll the time between two looks at the path
 * @param copies whether a lone export is read from a private copy
 */
public record ServerOptions(
        Path path,
        String name,
        InetSocketAddress address,
        Access access,
        ServerLimits limits,
        Duration poll,
        boolean copies) {
    public ServerOptions {
        if (!name.matches("[A-Za-z0-9][A-Za-z0-9._-]{0,127}")) {
            throw new BadInputException("--name is " + Wording.quote(name)
                    + ", but it is part of a URL. Use letters and digits, and after the first also . _ and -.");
        }
        if (poll.compareTo(Duration.ofMillis(1)) < 0 || poll.compareTo(Duration.ofDays(1)) > 0) {
            throw new BadInputException("--poll must be from 1ms to 1d.");
        }
        if (access instanceof Access.Local && !address.getAddress().isLoopbackAddress()) {
            throw new BadInputException("Other machines could reach " + address.getHostString()
                    + ", so the server needs a token. Put one in " + Access.TOKEN_VARIABLE
                    + " or give --token-file; \"openssl rand -hex 32\" makes one. To let anyone in, add --no-token.");
        }
    }
}
