/**
 * SQL for aggregates, windows and top-k, with PostgreSQL's meaning on every engine. It is part of
 * the shared generator, and asks a {@link dev.consort.engine.groups.GroupDialect} where engines
 * differ.
 */
@NullMarked
package dev.consort.engine.groups;

import org.jspecify.annotations.NullMarked;
