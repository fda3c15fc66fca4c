package dev.consort.algebra.program;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;

/**
 * {@code assert empty}: no version may have a row in this node.
 *
 * @param code that of the problem if one would
 */
public record Assertion(String node, Place place, Problem.Code code) {}
