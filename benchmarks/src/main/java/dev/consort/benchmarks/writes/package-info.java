/** What a write costs above the engine. */
@NullMarked
package dev.consort.benchmarks.writes;

import org.jspecify.annotations.NullMarked;
