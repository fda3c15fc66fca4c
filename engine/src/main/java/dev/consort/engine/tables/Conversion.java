package dev.consort.engine.tables;

import dev.consort.algebra.Column;
import dev.consort.algebra.DeclaredType;
import dev.consort.algebra.Type;
import dev.consort.algebra.TypeNames;
import dev.consort.engine.scalars.PostgresScalars;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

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
  static Optional<Conversion> of(String from, Column column) {
    DeclaredType declared = column.declared();
    Optional<Conversion> plain =
        column.type().isArray() ? toArray(from, column) : of(from, column.type());
    return declared == null || column.type().isArray()
        ? plain
        : plain.map(it -> it.within(declared));
  }

  private Conversion within(DeclaredType declared) {
    if (declared.isNarrowInt()) {
      return new Conversion(
          "%s AND @ BETWEEN %d AND %d"
              .formatted(fits, -declared.largestInt() - 1, declared.largestInt()),
          value);
    }
    return declared.length() == 0
        ? this
        : new Conversion(
            "length(rtrim(@)) <= " + declared.length(),
            (declared.form() == DeclaredType.Form.CHAR ? "rpad" : "left")
                + "(@, "
                + declared.length()
                + ")");
  }

  /** An array has one dimension, and starts at 1. Its text is read as each element's would be. */
  private static Optional<Conversion> toArray(String from, Column column) {
    Type element = column.type().element();
    if (!from.endsWith("[]")) {
      return Optional.empty();
    }
    String elementFrom = from.replace("[]", "");
    return of(elementFrom, new Column("", element, column.declared()))
        .map(
            each -> {
              String type =
                  element.isStoredAsText() || elementFrom.isEmpty() ? "text" : elementFrom;
              String elements =
                  " FROM unnest(CAST(@ AS %s[])) WITH ORDINALITY u(e, n)".formatted(type);
              return new Conversion(
                  "CASE WHEN @ LIKE '{{%%' OR @ LIKE '[%%' THEN FALSE ELSE NOT EXISTS (SELECT%s WHERE NOT (%s)) END"
                      .formatted(elements, each.fits.replace("@", "e")),
                  "CASE WHEN @ IS NOT NULL THEN ARRAY(SELECT CAST(%s AS %s)%s ORDER BY n) END"
                      .formatted(
                          each.value.replace("@", "e"), ColumnReading.SQL.type(element), elements));
            });
  }

  /** What is stored as text arrives as text. */
  private static Optional<Conversion> of(String from, Type to) {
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
      case TIMESTAMPTZ ->
          Optional.of(inCalendar("@")).filter(unused -> from.equals("timestamp with time zone"));
      case TIME ->
          Optional.of(new Conversion("TRUE", "@"))
              .filter(unused -> from.equals("time without time zone"));
      case REAL ->
          Optional.of(new Conversion("TRUE", "@ + CAST(0 AS real)"))
              .filter(unused -> from.equals("real"));
      case NUMERIC ->
          Optional.of(
                  new Conversion(
                      "@ !~ '[a-zA-Z]' AND length(replace(ltrim(@, '-0'), '.', '')) <= "
                          + Type.MAX_PRECISION,
                      "@"))
              .filter(unused -> !FLOATS.contains(from));
      case INTERVAL ->
          Optional.of(new Conversion("@ NOT LIKE '%infinity'", "@"))
              .filter(unused -> from.equals("interval"));
      case UUID, BYTEA, JSONB -> Optional.of(AS_IT_IS).filter(unused -> from.equals(to.toString()));
      case JSON ->
          Optional.of(new Conversion("CAST(@ AS jsonb) IS NOT NULL OR @ IS NULL", "@"))
              .filter(unused -> from.startsWith("json"));
      case ENUM -> Optional.of(new Conversion("@ = ANY (" + PostgresScalars.labels(to) + ")", "@"));
      case FOREIGN -> Optional.of(AS_IT_IS);
      case ARRAY -> Optional.empty();
    };
  }

  /** The type to suggest for a column. */
  static String natural(String from) {
    return TypeNames.DEFAULT.column("", from).map(Column::typeName).orElse("text");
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
    return new Conversion(
        "(%1$s >= '0001-01-01' AND %1$s < '10000-01-01' OR NOT isfinite(%1$s))".formatted(value),
        value);
  }
}
