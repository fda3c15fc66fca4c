/**
 * Indexes over the constants of subscriptions, which find the few that a message can satisfy
 * without looking at the rest. Uses {@code message}, {@code values} and {@code paths}.
 */
@NullMarked
package dev.consort.broker.index;

import org.jspecify.annotations.NullMarked;
