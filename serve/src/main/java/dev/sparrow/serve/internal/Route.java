package dev.sparrow.serve.internal;

/** All that the server answers. {@code openapi.json} describes the same. */
enum Route {
    PREDICT("POST", "/v1/models/{name}:predict"),
    RECOMMEND("POST", "/v1/models/{name}:recommend"),
    MODEL("GET", "/v1/models/{name}"),
    MODELS("GET", "/v1/models"),
    METRICS("GET", "/metrics"),
    OPENAPI("GET", "/openapi.json"),
    READY("GET", "/health/ready"),
    LIVE("GET", "/health/live"),
    /** Where KServe's clients ask whether a server is alive. */
    ROOT("GET", "/");

    private final String method;
    private final String template;

    Route(String method, String template) {
        this.method = method;
        this.template = template;
    }

    String method() {
        return method;
    }

    String template() {
        return template;
    }

    String pathFor(String model) {
        return template.replace("{name}", model);
    }

    boolean takes(String other) {
        return method.equals(other) || (method.equals("GET") && other.equals("HEAD"));
    }

    /** A probe needs no token, and so tells nothing of the model. */
    boolean isProbe() {
        return this == READY || this == LIVE || this == ROOT;
    }
}
