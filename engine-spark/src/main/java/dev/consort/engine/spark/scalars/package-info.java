/**
 * Expressions on Spark. A call is spelled in Spark's SQL where that means exactly what PostgreSQL
 * does and cannot fail. Every other call goes to the algebra's evaluator, on the executors.
 */
@NullMarked
package dev.consort.engine.spark.scalars;

import org.jspecify.annotations.NullMarked;
