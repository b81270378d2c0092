package dev.sparrow.actors.internal.cluster;

import dev.sparrow.actors.internal.protocol.Fault;
import dev.sparrow.actors.internal.transport.LinkLostException;
import dev.sparrow.config.BadInputException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Collectors;

/** A generation has ended early. */
public final class FaultException extends RuntimeException {
    private final transient Fault fault;

    public FaultException(Fault.Kind kind, String message) {
        super(message);
        fault = new Fault(kind, message);
    }

    public Fault.Kind kind() {
        return fault.kind();
    }

    /** What the client is told of a node's failure. */
    static Fault faultOf(Throwable failure) {
        return switch (failure) {
            case FaultException known -> known.fault;
            case BadInputException bad -> new Fault(Fault.Kind.BAD_INPUT, String.valueOf(bad.getMessage()));
            case LinkLostException lost -> new Fault(Fault.Kind.LOST, lost.getMessage() + ".");
            default -> {
                var trace = new StringWriter();
                failure.printStackTrace(new PrintWriter(trace));
                yield new Fault(
                        Fault.Kind.CRASH, trace.toString().lines().limit(40).collect(Collectors.joining("\n")));
            }
        };
    }
}
