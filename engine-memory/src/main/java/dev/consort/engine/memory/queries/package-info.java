/** Queries, compiled once into producers of rows and run many times. */
@NullMarked
package dev.consort.engine.memory.queries;

import org.jspecify.annotations.NullMarked;
