/**
 * Functions that only SQL has, each spelt out with those of the algebra's table. It uses only the
 * algebra.
 */
@NullMarked
package dev.consort.sql.rewrites;

import org.jspecify.annotations.NullMarked;
