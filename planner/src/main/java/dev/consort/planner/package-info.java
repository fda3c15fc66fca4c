/**
 * Decides how each stratum is brought up to date, and writes the steps. It uses only the algebra,
 * and knows of an engine only its traits.
 */
@NullMarked
package dev.consort.planner;

import org.jspecify.annotations.NullMarked;
