/**
 * Measures Consort against baselines, each figure a ratio from one run. It may use every module,
 * and ships to nobody.
 */
@NullMarked
package dev.consort.benchmarks;

import org.jspecify.annotations.NullMarked;
