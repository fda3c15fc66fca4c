/** Rules on the embedded engine, against recomputing, hand-written SQL and Soufflé. */
@NullMarked
package dev.consort.benchmarks.rules;

import org.jspecify.annotations.NullMarked;
