package dev.consort.server.http;

import io.javalin.http.Handler;
import io.javalin.http.HandlerType;

/**
 * A method and a path, and what answers them.
 *
 * @param isStream whether it lasts, and so counts against the limit on streams instead of requests
 */
public record Route(
    HandlerType method, String path, Access access, boolean isStream, Handler handler) {}
