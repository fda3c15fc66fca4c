/**
 * Spells the algebra's types and expressions in each engine's SQL, so that all give the same value
 * or the same failure. It uses only the algebra.
 */
@NullMarked
package dev.consort.engine.scalars;

import org.jspecify.annotations.NullMarked;
