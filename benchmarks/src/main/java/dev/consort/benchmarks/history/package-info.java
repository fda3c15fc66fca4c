/** What keeping history costs a write, and what reading an earlier version takes. */
@NullMarked
package dev.consort.benchmarks.history;

import org.jspecify.annotations.NullMarked;
