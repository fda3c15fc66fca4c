/**
 * Tells when two definitions mean the same. Over Z-relations two sums of terms are equal when their
 * terms pair off up to renaming, so terms are given one spelling and interned. It uses only the
 * algebra.
 */
@NullMarked
package dev.consort.planner.equivalence;

import org.jspecify.annotations.NullMarked;
