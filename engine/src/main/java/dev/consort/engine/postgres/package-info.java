/**
 * The engine inside a PostgreSQL server: one schema, plain SQL and no extension.
 *
 * <p>Three habits shape it. Stored rows change only by {@code INSERT} and {@code DELETE}, so that
 * readers are never blocked and always see one version. A small intermediate result is never a
 * table: it travels as parameters of prepared statements, so a small change makes no DDL and no
 * garbage. And a statement whose answer nobody needs waits to share the next one's round trip.
 *
 * <p>It uses the algebra and the shared generator.
 */
@NullMarked
package dev.consort.engine.postgres;

import org.jspecify.annotations.NullMarked;
