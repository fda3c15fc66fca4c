/** Changes in and diffs out: the two sides of {@code /api/changes}. */
@NullMarked
package dev.consort.server.changes;

import org.jspecify.annotations.NullMarked;
