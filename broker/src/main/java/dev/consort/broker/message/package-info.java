/** Messages: parsed once, within limits, into flat arrays. Uses Woodstox and nothing else here. */
@NullMarked
package dev.consort.broker.message;

import org.jspecify.annotations.NullMarked;
