/** Support for tests and benchmarks: a PostgreSQL server, and TPC-H. It uses no other module. */
@NullMarked
package dev.consort.testing;

import org.jspecify.annotations.NullMarked;
