/**
 * SQL's operators as rewrites of sums of terms: joins of every kind, subqueries, grouping, set
 * operations and recursion. It knows nothing of syntax, and uses only the algebra and the derived
 * functions.
 */
@NullMarked
package dev.consort.sql.rows;

import org.jspecify.annotations.NullMarked;
