/**
 * The automaton that matches the paths of all subscriptions in one pass over a message, and the
 * streams of nodes that it yields. Uses {@code message} and {@code values}.
 */
@NullMarked
package dev.consort.broker.paths;

import org.jspecify.annotations.NullMarked;
