/**
 * SQL's operators as rewrites of sums of terms: joins of every kind, subqueries, grouping and set
 * operations. It knows nothing of syntax, and uses only the algebra.
 */
@NullMarked
package dev.consort.sql.rows;

import org.jspecify.annotations.NullMarked;
