/** Following a database under pgbench: latency, the cost to the application, and keeping up. */
@NullMarked
package dev.consort.benchmarks.live;

import org.jspecify.annotations.NullMarked;
