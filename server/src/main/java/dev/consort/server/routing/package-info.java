/**
 * Routes the broker's results to event streams and webhooks; start at {@link
 * dev.consort.server.routing.Router}. Its state is an SQLite file of its own, so it never waits for
 * the project's engine. Uses the {@code broker} module and the server's HTTP helpers.
 */
@NullMarked
package dev.consort.server.routing;

import org.jspecify.annotations.NullMarked;
