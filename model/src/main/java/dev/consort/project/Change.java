package dev.consort.project;

import dev.consort.algebra.errors.Place;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Copies of a row that come or, with a negative weight, go.
 *
 * @param row one value per declared column, in order
 * @param place where it was read, for error messages
 */
public record Change(String relation, long weight, List<@Nullable Object> row, Place place) {
  public static Change insert(String relation, @Nullable Object... row) {
    return new Change(relation, 1, Arrays.asList(row.clone()), Place.NOWHERE);
  }

  public static Change delete(String relation, @Nullable Object... row) {
    return new Change(relation, -1, Arrays.asList(row.clone()), Place.NOWHERE);
  }
}
