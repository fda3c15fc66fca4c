/**
 * What the SQL engines share: one generator, the flow of a plan, and JDBC plumbing. Stored columns
 * are {@code c0}, {@code c1} and so on, and the tally is {@code w}, so no user's name reaches this
 * SQL.
 */
@NullMarked
package dev.consort.engine.sql;

import org.jspecify.annotations.NullMarked;
