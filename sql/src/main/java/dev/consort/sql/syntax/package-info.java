/**
 * From SQL text to Calcite's syntax tree. Calcite's grammar is not PostgreSQL's, so the tokens are
 * first respelt into forms that it reads as PostgreSQL would. It uses the algebra's errors.
 */
@NullMarked
package dev.consort.sql.syntax;

import org.jspecify.annotations.NullMarked;
