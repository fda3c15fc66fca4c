/**
 * The rule language. {@link dev.consort.rules.Rules} compiles {@code .dl} files into the algebra,
 * and {@link dev.consort.rules.ParsedRow} reads one fact or pattern. It uses only the algebra.
 */
@NullMarked
package dev.consort.rules;

import org.jspecify.annotations.NullMarked;
