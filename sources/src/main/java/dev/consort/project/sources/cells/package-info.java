/**
 * Turns text cells into typed values, exactly or not at all; start at {@link
 * dev.consort.project.sources.cells.TypedCells}. It reads no files.
 */
@NullMarked
package dev.consort.project.sources.cells;

import org.jspecify.annotations.NullMarked;
