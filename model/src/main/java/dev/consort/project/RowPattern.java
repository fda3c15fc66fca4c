package dev.consort.project;

import dev.consort.algebra.errors.Place;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a relation that have certain values. Null matches null.
 *
 * @param values by the column's position, from 0; other columns may hold anything
 * @param place where it was written, for error messages
 */
public record RowPattern(String relation, Map<Integer, @Nullable Object> values, Place place) {}
