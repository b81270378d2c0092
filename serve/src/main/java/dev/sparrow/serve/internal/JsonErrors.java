package dev.sparrow.serve.internal;

import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;

/** Gives the errors that Jetty makes itself, such as for a malformed request, the form of all others. */
final class JsonErrors implements Request.Handler {
    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        int status = response.getStatus();
        String message = status == HttpStatus.SERVICE_UNAVAILABLE_503
                ? "The server is stopping."
                : HttpStatus.isClientError(status)
                                && request.getAttribute(ErrorHandler.ERROR_MESSAGE) instanceof String reason
                        ? reason
                        : HttpStatus.getMessage(status);
        Reply.error(status, message).send(response, callback);
        return true;
    }
}
