/** How soon a change passes through {@code consort serve}, how many do, and what they leave. */
@NullMarked
package dev.consort.benchmarks.server;

import org.jspecify.annotations.NullMarked;
