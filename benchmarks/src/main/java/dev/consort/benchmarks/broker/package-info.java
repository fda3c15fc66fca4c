/** The XML broker against Saxon and against parsing alone, and what each kind of sharing gives. */
@NullMarked
package dev.consort.benchmarks.broker;

import org.jspecify.annotations.NullMarked;
