/**
 * Rewrites a sum of terms over stored results, after Green, Ives and Tannen: the moves, and the
 * search that strings them together. It uses the algebra, {@code equivalence} and {@code costs}.
 *
 * <p>Think of a choice of rows for which an expression fails as giving one special row. No stored
 * result holds it, and every move keeps its weight as it keeps any other row's. So if a definition
 * fails, some term of each of its rewritings does.
 */
@NullMarked
package dev.consort.planner.rewriting;

import org.jspecify.annotations.NullMarked;
