/**
 * The syntax tree of a query: what was written, less its brackets and its choice of spelling. It
 * holds only forms that the binder knows, and uses only the algebra.
 */
@NullMarked
package dev.consort.sql.tree;

import org.jspecify.annotations.NullMarked;
