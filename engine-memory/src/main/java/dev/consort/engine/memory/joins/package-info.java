/**
 * Terms as pipelines. Rows pass through a few operators in vectors of some hundreds, so that each
 * loop is short and plain, and the cache misses of many lookups overlap.
 */
@NullMarked
package dev.consort.engine.memory.joins;

import org.jspecify.annotations.NullMarked;
