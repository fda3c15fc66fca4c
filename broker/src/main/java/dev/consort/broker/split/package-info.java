/**
 * Streams a file of any size as its repeated elements: as messages for the broker, or as rows for a
 * source. Uses {@code message}, {@code values}, {@code paths}, {@code syntax} and {@code plan}.
 */
@NullMarked
package dev.consort.broker.split;

import org.jspecify.annotations.NullMarked;
