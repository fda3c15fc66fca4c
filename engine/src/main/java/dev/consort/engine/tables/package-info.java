/**
 * Reads users' PostgreSQL tables as exactly typed rows ({@link
 * dev.consort.engine.tables.SourceTable}), and logs their changes with triggers ({@link
 * dev.consort.engine.tables.Capture}). It reaches a server only through {@link
 * dev.consort.engine.postgres.SourceDatabase}, and loads into any engine.
 */
@NullMarked
package dev.consort.engine.tables;

import org.jspecify.annotations.NullMarked;
