/** The steps that change tables, compiled once and kept for as long as plans repeat them. */
@NullMarked
package dev.consort.engine.memory.steps;

import org.jspecify.annotations.NullMarked;
