package dev.consort.sql.tree;

import dev.consort.algebra.errors.Place;

/**
 * A type in a cast.
 *
 * @param name in lower case and with single spaces, as in {@code numeric(9,2)}, {@code interval day
 *     to hour} or {@code text[]}
 */
public record WrittenType(String name, Place place) implements Located {}
