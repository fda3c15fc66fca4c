/**
 * Builds and maintains fixpoints.
 *
 * <p>Counting derivations fails on cycles, where rows support each other. So each row has a rank
 * instead, and always a <em>witness</em>: a derivation whose rows inside the fixpoint all have
 * lower ranks. Ranks fall along witnesses, so no cycle holds itself up, and a row that loses a
 * derivation but still has a witness stays without disturbing anything that follows from it.
 */
@NullMarked
package dev.consort.planner.recursion;

import org.jspecify.annotations.NullMarked;
