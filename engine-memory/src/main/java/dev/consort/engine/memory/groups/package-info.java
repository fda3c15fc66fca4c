/**
 * Aggregates, windows and cuts: it sorts rows into groups, and the algebra's evaluators do the
 * rest.
 */
@NullMarked
package dev.consort.engine.memory.groups;

import org.jspecify.annotations.NullMarked;
