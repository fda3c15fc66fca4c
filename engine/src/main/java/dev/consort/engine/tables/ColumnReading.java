package dev.consort.engine.tables;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.engine.scalars.PostgresScalars;
import dev.consort.engine.sql.Select;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the column at one position of a source from a column of its table. */
record ColumnReading(int position, TableColumn from, Column declared, Conversion conversion) {
  static final PostgresScalars SQL = new PostgresScalars("pg_temp", "\"C\"");

  static ColumnReading of(int position, TableColumn from, Column declared, String table) {
    Conversion conversion =
        Conversion.of(from.readAs(), declared)
            .orElseThrow(
                () ->
                    Problem.of(
                            Problem.Category.TYPE,
                            "the column `%s` of %s is %s, which cannot be read as %s"
                                .formatted(from.name(), table, from.type(), declared.typeName()))
                        .withHelp(
                            "declare `%s: %s`"
                                .formatted(declared.name(), Conversion.natural(from.builtIn())))
                        .exception());
    return new ColumnReading(position, from, declared, conversion);
  }

  Type type() {
    return declared.type();
  }

  String alias() {
    return Select.column(position);
  }

  /** A value in a form that never fails, and is equal to another only if their readings are. */
  String comparable(String value) {
    // A carried value has the text that its type prints, which a cast does not always give.
    String text =
        type().kind() == Type.Kind.FOREIGN
            ? "CASE WHEN num_nulls(%1$s) = 0 THEN concat(%1$s) END".formatted(value)
            : "CAST(" + value + " AS text)";
    return (type().isStoredAsText() ? text + " COLLATE \"C\"" : value) + " AS " + alias();
  }

  /** The {@link #comparable} value in its declared type. A misfit fails, naming itself. */
  String converted() {
    String failure = "CAST(CAST('" + marker() + "' || CAST(@ AS text) || '#' AS integer) AS text)";
    return "CASE WHEN NOT (%1$s) THEN CAST(%2$s AS %4$s) ELSE CAST(%3$s AS %4$s) END AS @"
        .formatted(conversion.fits(), failure, conversion.value(), SQL.type(type()))
        .replace("@", alias());
  }

  /** As {@link #converted}, but a misfit is null. */
  String convertedOrNull() {
    return "CASE WHEN %s THEN CAST(%s AS %s) END AS @"
        .formatted(conversion.fits(), conversion.value(), SQL.type(type()))
        .replace("@", alias());
  }

  static String nullOf(Type type) {
    return "CAST(NULL AS " + SQL.type(type) + ")";
  }

  /** The misfit in this column that a server's error is about, if it is about one. */
  Optional<Problem> misfit(String error, String table) {
    return Pattern.compile(marker() + "([^#]{0,80})")
        .matcher(error)
        .results()
        .findFirst()
        .map(
            found ->
                Problem.of(
                        Problem.Category.INPUT,
                        "%s in the column `%s` of %s does not fit %s"
                            .formatted(found.group(1), from.name(), table, declared.typeName()))
                    .withHelp(
                        "correct the row, or declare a type that holds it; text holds any."
                            + " If the source lists no columns and their types were altered, run `consort sync`"));
  }

  private String marker() {
    return "misfit#" + position + "#";
  }
}
