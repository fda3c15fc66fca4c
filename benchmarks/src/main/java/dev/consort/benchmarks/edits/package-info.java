/** Editing definitions against recomputing them, on either engine. */
@NullMarked
package dev.consort.benchmarks.edits;

import org.jspecify.annotations.NullMarked;
