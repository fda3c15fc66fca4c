/** Update exchange among many peers, against recomputing. */
@NullMarked
package dev.consort.benchmarks.peers;

import org.jspecify.annotations.NullMarked;
