package dev.consort.engine.tables;

import dev.consort.algebra.Type;
import java.util.Optional;
import java.util.Set;

/**
 * How values of a PostgreSQL type become those of a declared one. Both parts are templates of SQL,
 * with {@code @} for the value.
 *
 * @param fits whether the value has an exact counterpart, where PostgreSQL's cast would round
 */
record Conversion(String fits, String value) {
  private static final Conversion AS_IT_IS = new Conversion("TRUE", "@");
  private static final Set<String> INTEGERS = Set.of("smallint", "integer", "bigint");
  private static final Set<String> FLOATS = Set.of("real", "double precision");
  private static final String PAST_INT = "9223372036854775808";

  /** Empty if no value of the one type is a value of the other. */
  static Optional<Conversion> of(String from, Type to) {
    boolean isNumber = INTEGERS.contains(from) || FLOATS.contains(from) || from.equals("numeric");
    if (to.isNumber() && !isNumber) {
      return Optional.empty();
    }
    return switch (to.kind()) {
      case TEXT -> Optional.of(AS_IT_IS);
      case INT -> Optional.of(toInt(from));
      case FLOAT -> Optional.of(toFloat(from));
      case DECIMAL -> Optional.of(toDecimal(from, to));
      case BOOL -> Optional.of(AS_IT_IS).filter(unused -> from.equals("boolean"));
      case DATE -> Optional.of(inCalendar("@")).filter(unused -> from.equals("date"));
      case TIMESTAMP ->
          switch (from) {
            case "date", "timestamp without time zone" -> Optional.of(inCalendar("@"));
            case "timestamp with time zone" -> Optional.of(inCalendar("timezone('UTC', @)"));
            default -> Optional.empty();
          };
      case INTERVAL -> Optional.empty();
    };
  }

  /** The type to suggest for a column. */
  static String natural(String from) {
    return switch (from) {
      case "smallint", "integer", "bigint" -> "int";
      case "real", "double precision" -> "float";
      case "numeric" -> "decimal(p,s)";
      case "boolean" -> "bool";
      case "date" -> "date";
      case "timestamp without time zone", "timestamp with time zone" -> "timestamp";
      default -> "text";
    };
  }

  private static Conversion toInt(String from) {
    return INTEGERS.contains(from)
        ? AS_IT_IS
        : new Conversion("@ = trunc(@) AND @ >= -" + PAST_INT + " AND @ < " + PAST_INT, "@");
  }

  private static Conversion toFloat(String from) {
    String fits =
        switch (from) {
          case "bigint" ->
              "CASE WHEN CAST(@ AS float8) >= "
                  + PAST_INT
                  + " THEN FALSE ELSE CAST(CAST(@ AS float8) AS bigint) = @ END";
          case "numeric" ->
              "@ = 0 OR abs(@) BETWEEN 5e-324 AND 1.7976931348623157e308"
                  + " OR CAST(@ AS text) IN ('NaN', 'Infinity', '-Infinity')";
          default -> "TRUE";
        };
    // Adding zero turns -0.0, which databases count as equal to it, into 0.0.
    return new Conversion(fits, "CAST(@ AS float8) + 0");
  }

  private static Conversion toDecimal(String from, Type to) {
    // A float's direct cast keeps only fifteen digits.
    String number = "CAST(" + (FLOATS.contains(from) ? "CAST(@ AS text)" : "@") + " AS numeric)";
    return new Conversion(
        "%1$s = round(%1$s, %2$s) AND abs(%1$s) < 1e%3$s"
            .formatted(number, to.scale(), to.precision() - to.scale()),
        number);
  }

  private static Conversion inCalendar(String value) {
    return new Conversion(value + " >= '0001-01-01' AND " + value + " < '10000-01-01'", value);
  }
}
