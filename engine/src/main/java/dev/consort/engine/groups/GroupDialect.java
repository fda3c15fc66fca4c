package dev.consort.engine.groups;

import dev.consort.algebra.Type;
import dev.consort.algebra.groups.SortKey;
import dev.consort.engine.sql.Select;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** The questions about grouped queries on which SQL engines differ. */
public interface GroupDialect {
  /** The value in a form that sorts as its type's {@code Domain} says. */
  String comparable(String value, Type type);

  /** The value that {@link #comparable} was given, if its type {@link Type#hasExtremes}. */
  default String fromComparable(String key, Type type) {
    return key;
  }

  /** One entry of an {@code ORDER BY}, over a column of this type. */
  default String sortKey(SortKey key, Type type) {
    return comparable(Select.column(key.column()), type)
        + (key.descending() ? " DESC" : "")
        + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
  }

  /** An {@code int} or a {@code decimal} without its point, as an integer of at least 38 digits. */
  String digits(String value, Type type);

  /** The quotient of two such integers, truncated. */
  String quotient(String dividend, String divisor);

  /** A number, or the text of one, as a float. */
  default String toFloat(String value) {
    return NumberCasts.toFloat(value);
  }

  /** An {@code int} or a {@code decimal} in a type that {@code sum} cannot overflow. */
  default String summand(String value, Type type) {
    return value;
  }

  /** A bit for each column that the row's grouping set leaves out, the last lowest. */
  default String grouping(List<String> columns) {
    return "GROUPING(" + String.join(", ", columns) + ")";
  }

  /** Whether the empty set among several has its row even when the input has none. */
  default boolean keepsEmptyGrandTotal() {
    return true;
  }

  /** {@code string_agg}. */
  default String joinedText(Joining joining) {
    return joining.standard();
  }

  /** What stands in for PostgreSQL's window frames, on an engine that lacks some. */
  default Optional<PlainFrames> plainFrames() {
    return Optional.empty();
  }

  /** {@code percentile_disc}. */
  String discretePercentile(Percentile percentile);

  /** {@code percentile_cont}, which is a float whatever the number. */
  String continuousPercentile(Percentile percentile);

  /**
   * The parts of a call of {@code string_agg}.
   *
   * @param filter the empty text, or {@code FILTER (…)} after a space
   * @param standard the whole call as PostgreSQL spells it
   */
  record Joining(
      String text,
      String separator,
      boolean distinct,
      List<SortKey> order,
      String filter,
      String standard) {}

  /**
   * The parts of a percentile.
   *
   * @param filter the empty text, or {@code FILTER (…)} after a space
   */
  record Percentile(
      String value, Type type, BigDecimal fraction, boolean descending, String filter) {
    /** The call as the standard spells it. */
    String standard(String function, String sorted) {
      return "%s(%s) WITHIN GROUP (ORDER BY %s%s)%s"
          .formatted(function, floatFraction(), sorted, descending ? " DESC" : "", filter);
    }

    String floatFraction() {
      return NumberCasts.toFloat("'" + fraction.toPlainString() + "'");
    }
  }
}
