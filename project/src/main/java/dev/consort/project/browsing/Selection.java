package dev.consort.project.browsing;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which of a relation's rows are wanted, and in what order.
 *
 * @param search words that must each be in some value of the row, in any case
 * @param isCertain whether rows that hold an unknown are left out
 * @param sort a column that comes first in the order, with {@code -} before it if it descends, or
 *     the empty text
 * @param filters all of which a row must pass
 */
public record Selection(String search, boolean isCertain, String sort, List<Filter> filters) {
  public static final Selection ALL = new Selection("", false, "");

  /**
   * Keeps the rows that have exactly one value in a column.
   *
   * @param value a text that is read as the column's type, or null for null
   */
  public record Filter(String column, @Nullable String value) {}

  public Selection(String search, boolean isCertain, String sort) {
    this(search, isCertain, sort, List.of());
  }
}
