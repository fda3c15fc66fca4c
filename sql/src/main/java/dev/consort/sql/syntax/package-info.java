/**
 * From SQL text to the syntax tree: tokens, statements, and queries by the grammar {@code
 * PostgresQuery.g4}. Forms that the tree cannot hold are refused here, by name. It uses ANTLR and
 * the algebra's errors.
 */
@NullMarked
package dev.consort.sql.syntax;

import org.jspecify.annotations.NullMarked;
