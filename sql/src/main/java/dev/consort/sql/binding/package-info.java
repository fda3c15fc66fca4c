/**
 * Walks the syntax tree, resolves names and checks clauses by PostgreSQL's rules, types expressions
 * with the algebra's function table, and builds the query's rows.
 */
@NullMarked
package dev.consort.sql.binding;

import org.jspecify.annotations.NullMarked;
