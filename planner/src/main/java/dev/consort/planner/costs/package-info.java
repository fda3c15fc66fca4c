/**
 * Prices terms and plans from statistics, without asking the database for its own estimates. It
 * uses the algebra and {@code equivalence}.
 */
@NullMarked
package dev.consort.planner.costs;

import org.jspecify.annotations.NullMarked;
