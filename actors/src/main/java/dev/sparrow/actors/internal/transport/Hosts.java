package dev.sparrow.actors.internal.transport;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;

/** Host names as sockets need them. */
public final class Hosts {
    private Hosts() {}

    /** {@code setting} is where the name comes from. */
    public static InetAddress resolve(String host, String setting) {
        try {
            return InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw new BadInputException(setting + " is " + Wording.quote(host) + ", but there is no such host.", e);
        }
    }

    /** The address as it stands before a port. */
    public static String literal(InetAddress address) {
        return address instanceof Inet6Address ? "[" + address.getHostAddress() + "]" : address.getHostAddress();
    }
}
