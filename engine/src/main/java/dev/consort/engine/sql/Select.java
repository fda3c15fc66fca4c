package dev.consort.engine.sql;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A query as SQL.
 *
 * @param isEmpty whether it is known to have no rows, so that it need not be run
 */
public record Select(String sql, List<Type> types, boolean hasTally, boolean isEmpty) {
  public static final String TALLY = "w";

  public static String column(int index) {
    return index == Expr.Field.TALLY ? TALLY : "c" + index;
  }

  /** The names of the first so many columns, with commas. */
  public static String columns(int count) {
    return IntStream.range(0, count).mapToObj(Select::column).collect(Collectors.joining(", "));
  }

  /** The names of all its columns, with commas. */
  public String columns() {
    return columns(types.size()) + (hasTally ? ", " + TALLY : "");
  }

  /** Other SQL for rows of the same shape. */
  public Select as(String replaced) {
    return new Select(replaced, types, hasTally, isEmpty);
  }
}
