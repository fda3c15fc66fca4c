/** What provenance, decisions and policies cost, on the gene example. */
@NullMarked
package dev.consort.benchmarks.trust;

import org.jspecify.annotations.NullMarked;
