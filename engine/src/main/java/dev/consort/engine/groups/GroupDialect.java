package dev.consort.engine.groups;

import dev.consort.algebra.Type;
import dev.consort.algebra.groups.SortKey;
import dev.consort.engine.sql.Select;
import java.math.BigDecimal;

/** The questions about grouped queries on which SQL engines differ. */
public interface GroupDialect {
  /** The value, comparing by code point if it is text. */
  String comparable(String value, Type type);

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

  /** {@code percentile_disc}. */
  String discretePercentile(Percentile percentile);

  /** {@code percentile_cont}, which is a float whatever the number. */
  String continuousPercentile(Percentile percentile);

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
      return Casts.toFloat("'" + fraction.toPlainString() + "'");
    }
  }
}
