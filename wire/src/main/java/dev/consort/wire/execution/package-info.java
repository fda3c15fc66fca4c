/** Turns queries and writes, with their parameters, into work within a transaction. */
@NullMarked
package dev.consort.wire.execution;

import org.jspecify.annotations.NullMarked;
