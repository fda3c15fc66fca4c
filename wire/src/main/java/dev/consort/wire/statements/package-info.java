/**
 * Reads a client's statements as far as their queries and expressions, which the {@code sql} module
 * compiles.
 */
@NullMarked
package dev.consort.wire.statements;

import org.jspecify.annotations.NullMarked;
