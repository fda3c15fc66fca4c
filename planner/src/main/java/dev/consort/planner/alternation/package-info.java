/**
 * Builds and maintains a cycle through keys by the alternating fixpoint of well-founded semantics.
 * A change first finds the {@link dev.consort.planner.alternation.Region} that it can reach, and
 * the {@link dev.consort.planner.alternation.Rounds} then start afresh within that alone.
 */
@NullMarked
package dev.consort.planner.alternation;

import org.jspecify.annotations.NullMarked;
