/** The engine in memory on the gene example, beside Differential Dataflow and Soufflé. */
@NullMarked
package dev.consort.benchmarks.memory;

import org.jspecify.annotations.NullMarked;
