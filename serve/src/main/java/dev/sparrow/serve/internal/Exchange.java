package dev.sparrow.serve.internal;

import dev.sparrow.config.internal.Wording;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** One request and its reply. No thread waits for the client: each step goes on when Jetty has more. One thread at a time runs it. */
final class Exchange {
    /** A body's room follows what has arrived, so that a length that is only announced takes none. */
    private static final int GROWTH = 8;

    private final Request request;
    private final Response response;
    private final Callback done;
    private final BodyBudget.Share share;
    private final SpareArrays arrays;
    private final IntConsumer onReply;
    private byte[] body = {};
    private int length;
    private boolean isAskedFor;
    private boolean isWhole;

    /** {@code onReply} gets the status. */
    Exchange(
            Request request,
            Response response,
            Callback done,
            BodyBudget budget,
            SpareArrays arrays,
            IntConsumer onReply) {
        this.request = request;
        this.response = response;
        this.arrays = arrays;
        this.onReply = onReply;
        EndPoint client = request.getConnectionMetaData().getConnection().getEndPoint();
        BodyBudget.Share own =
                budget.open(() -> client.close(new TimeoutException("A slow client holds room that others need")));
        share = own;
        this.done = Callback.from(own::close, done);
    }

    /** Reads the body, and replies with what the function makes of it. That must not throw. */
    void readThen(int limit, Function<Body, Reply> answer) {
        if (request.getLength() > limit) {
            reply(tooLarge(limit).reply());
        } else {
            isAskedFor = true;
            read(limit, answer);
        }
    }

    /** Sends the reply at once. What is left of the body is then dropped, since many clients read nothing until they have sent it all. */
    void reply(Reply reply) {
        arrays.giveBack(body);
        body = new byte[0];
        share.replyWith(reply.body().capacity());
        onReply.accept(reply.status());
        boolean sendsNoMore = isWhole || (!isAskedFor && request.getHeaders().contains(HttpHeader.EXPECT));
        reply.send(response, sendsNoMore ? done : Callback.from(this::dropRest, done::failed));
    }

    private void read(int limit, Function<Body, Reply> answer) {
        try {
            while (!isWhole) {
                Content.Chunk chunk = request.read();
                if (chunk == null) {
                    requireInTime();
                    request.demand(() -> read(limit, answer));
                    return;
                }
                if (Content.Chunk.isFailure(chunk)) {
                    fail(chunk.getFailure());
                    return;
                }
                try {
                    isWhole = chunk.isLast();
                    append(chunk.getByteBuffer(), limit);
                } finally {
                    chunk.release();
                }
            }
        } catch (Refusal refusal) {
            reply(refusal.reply());
            return;
        }
        share.arrived();
        reply(answer.apply(new Body(body, length)));
    }

    private void append(ByteBuffer more, int limit) {
        long needed = (long) length + more.remaining();
        if (needed > limit) {
            throw tooLarge(limit);
        }
        if (needed > body.length) {
            int room = SpareArrays.lengthFor(
                    (int) Math.min(request.getLength() < 0 ? limit : request.getLength(), GROWTH * needed));
            if (!share.growTo(room)) {
                throw Refusal.overloaded();
            }
            byte[] larger = arrays.take(room);
            System.arraycopy(body, 0, larger, 0, length);
            body = larger;
        }
        more.get(body, length, more.remaining());
        length = (int) needed;
    }

    private void fail(Throwable failure) {
        if (failure instanceof TimeoutException) {
            reply(tooSlow().reply());
        } else {
            done.failed(failure);
        }
    }

    private void dropRest() {
        while (!isLate()) {
            Content.Chunk chunk = request.read();
            if (chunk == null) {
                request.demand(this::dropRest);
                return;
            }
            chunk.release();
            if (chunk.isLast() || Content.Chunk.isFailure(chunk)) {
                break;
            }
        }
        // Jetty closes the connection if any of the body is left.
        done.succeeded();
    }

    private void requireInTime() {
        if (isLate()) {
            throw tooSlow();
        }
    }

    private boolean isLate() {
        return System.nanoTime() - request.getHeadersNanoTime() > ServerLimits.PATIENCE.toNanos();
    }

    private static Refusal tooSlow() {
        return new Refusal(HttpStatus.REQUEST_TIMEOUT_408, "The body did not arrive in time.");
    }

    private static Refusal tooLarge(int limit) {
        return Refusal.tooLarge("The body is larger than " + Wording.bytes(limit)
                + ", which is the limit. Split the request, or start the server with a larger --max-body.");
    }
}
