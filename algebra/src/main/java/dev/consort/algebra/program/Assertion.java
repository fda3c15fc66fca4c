package dev.consort.algebra.program;

import dev.consort.algebra.errors.Place;

/** {@code assert empty}: no version may have a row in this node. */
public record Assertion(String node, Place place) {}
