/**
 * Plans: the operators that turn path streams into results, and the planner that picks them. One
 * plan serves all queries that differ only in constants. Uses {@code message}, {@code values},
 * {@code paths}, {@code syntax} and {@code index}.
 */
@NullMarked
package dev.consort.broker.plan;

import org.jspecify.annotations.NullMarked;
