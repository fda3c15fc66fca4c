/**
 * The engine for a cluster: Spark runs the shared generator's SQL, and Iceberg tables hold the
 * rows. It uses the algebra and the engines' shared code, and is found by {@code ServiceLoader}.
 */
@NullMarked
package dev.consort.engine.spark;

import org.jspecify.annotations.NullMarked;
