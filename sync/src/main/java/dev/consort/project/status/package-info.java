/**
 * How fresh the rows are: when each source was read, what a write may leave stalled, and how that
 * is told to users. It uses the catalog, and the stages of a write use it.
 */
@NullMarked
package dev.consort.project.status;

import org.jspecify.annotations.NullMarked;
