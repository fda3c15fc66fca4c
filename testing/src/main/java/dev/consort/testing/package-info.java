/** Support for tests and benchmarks: a throwaway PostgreSQL server. It uses no other module. */
@NullMarked
package dev.consort.testing;

import org.jspecify.annotations.NullMarked;
