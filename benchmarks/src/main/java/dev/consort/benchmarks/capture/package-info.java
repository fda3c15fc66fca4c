/** What a refresh of a captured table costs, and what capture costs the table's writers. */
@NullMarked
package dev.consort.benchmarks.capture;

import org.jspecify.annotations.NullMarked;
