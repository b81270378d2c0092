package dev.sparrow.actors.internal.transport;

/**
 * Where a process takes payloads.
 *
 * @param folder that of its Aeron driver, for processes on the same host
 * @param port for UDP; 0 if it takes none
 */
public record Endpoint(String host, String folder, int port) {}
