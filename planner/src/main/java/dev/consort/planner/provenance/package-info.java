/** Stores provenance, by rewriting a program. It uses the algebra and {@code equivalence}. */
@NullMarked
package dev.consort.planner.provenance;

import org.jspecify.annotations.NullMarked;
