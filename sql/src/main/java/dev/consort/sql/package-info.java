/**
 * Compiles SQL views and queries into the algebra. It uses the algebra and ANTLR, none of whose
 * classes appears in this package's API.
 */
@NullMarked
package dev.consort.sql;

import org.jspecify.annotations.NullMarked;
