package dev.sparrow.actors.internal.transport;

/** What a process has sent to the others. */
public record Sent(long payloads, long ipcBytes, long udpBytes) {
    public static final Sent NOTHING = new Sent(0, 0, 0);

    public Sent plus(Sent other) {
        return new Sent(payloads + other.payloads, ipcBytes + other.ipcBytes, udpBytes + other.udpBytes);
    }
}
