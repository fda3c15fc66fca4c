/**
 * The shared engine's part of XQuery: its syntax tree, and a parser that names whatever lies
 * outside it. Uses {@code message}, {@code regex}, {@code values} and {@code paths}.
 */
@NullMarked
package dev.consort.broker.syntax;

import org.jspecify.annotations.NullMarked;
