/**
 * A project kept warm behind an HTTP API and a web page. Each package below holds one group of
 * endpoints, and builds on {@code http}. It may use {@code project}, {@code broker} and {@code
 * formats}.
 */
@NullMarked
package dev.consort.server;

import org.jspecify.annotations.NullMarked;
