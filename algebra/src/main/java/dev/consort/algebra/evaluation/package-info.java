/**
 * Evaluates expressions in Java, with the values and failures that the databases give. The engine
 * in memory, Spark and constant folding share it. It uses the algebra and its values.
 */
@NullMarked
package dev.consort.algebra.evaluation;

import org.jspecify.annotations.NullMarked;
