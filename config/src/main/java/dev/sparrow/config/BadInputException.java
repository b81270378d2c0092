package dev.sparrow.config;

/** A file or a setting that Sparrow cannot use. The message says what is wrong, where, and what to do. */
public final class BadInputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Creates the error with a message that is fit to show to a user. */
    public BadInputException(String message) {
        super(message);
    }

    /** Creates the error with a message that is fit to show to a user, and the fault behind it. */
    public BadInputException(String message, Throwable cause) {
        super(message, cause);
    }
}
