/**
 * The endpoints that only read: relations and their rows, queries, provenance, conflicts and
 * history. Each answers from one snapshot, beside any write. It may use {@code http}.
 */
@NullMarked
package dev.consort.server.reading;

import org.jspecify.annotations.NullMarked;
