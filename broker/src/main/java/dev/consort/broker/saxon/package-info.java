/**
 * Runs valid XQuery that lies outside the shared engine's language. No other package names a Saxon
 * class, so Saxon loads only once a subscription needs it. Uses {@code message}, {@code syntax} and
 * {@code values}.
 */
@NullMarked
package dev.consort.broker.saxon;

import org.jspecify.annotations.NullMarked;
