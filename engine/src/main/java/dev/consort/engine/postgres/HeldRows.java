package dev.consort.engine.postgres;

import dev.consort.engine.scalars.ScalarSql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A few rows, kept here as text and sent as parameters to each statement that reads them. */
record HeldRows(RowShape shape, List<@Nullable String[]> rows, String reference)
    implements BoundRows {
  static final int MOST = 256;

  /** A text of this length is too long to hold. */
  static final int LONG_TEXT = 4_096;

  static HeldRows of(RowShape shape, List<@Nullable String[]> rows, ScalarSql scalars) {
    IntFunction<String> type = column -> scalars.type(shape.type(column));
    // Plain parameters let one row's values go straight into index conditions.
    IntFunction<String> value =
        rows.size() == 1
            ? column ->
                "CAST(" + Session.parameter(rows.get(0)[column]) + " AS " + type.apply(column) + ")"
            : shape::name;
    String from =
        rows.size() == 1
            ? ""
            : " FROM unnest("
                + shape.each(column -> array(column(rows, column), type.apply(column)))
                + ") held("
                + shape.names()
                + ")";
    String values =
        shape.each(
            column ->
                RowShape.collated(value.apply(column), shape.type(column))
                    + " AS "
                    + shape.name(column));
    return new HeldRows(shape, rows, "(SELECT " + values + from + ")");
  }

  /** Reads what {@link #encode} wrote. */
  static HeldRows decode(String text, ScalarSql scalars) {
    List<String> lines = List.of(text.split("\n", -1));
    List<@Nullable String[]> rows = new ArrayList<>();
    lines.subList(1, lines.size() - 1).forEach(line -> rows.add(CopyText.parse(line)));
    return of(RowShape.parse(lines.get(0)), rows, scalars);
  }

  static boolean canHold(@Nullable String[] row) {
    return Stream.of(row).allMatch(text -> text == null || text.length() < LONG_TEXT);
  }

  /** A parameter that is an array of some type. */
  static String array(Collection<? extends @Nullable String> values, String type) {
    var array = new StringBuilder("{");
    for (String value : values) {
      array.append(array.length() > 1 ? "," : "");
      array.append(
          value == null ? "NULL" : '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"');
    }
    return "CAST(" + Session.parameter(array + "}") + " AS " + type + "[])";
  }

  @Override
  public long count() {
    return rows.size();
  }

  WeightSums weights() {
    return rows.stream()
        .map(row -> WeightSums.of(Long.parseLong(Objects.requireNonNull(row[row.length - 1]))))
        .reduce(WeightSums.of(0), WeightSums::plus);
  }

  String encode() {
    var text = new StringBuilder(shape + "\n");
    rows.forEach(row -> CopyText.append(text, row));
    return text.toString();
  }

  private static List<@Nullable String> column(List<@Nullable String[]> rows, int column) {
    List<@Nullable String> values = new ArrayList<>();
    rows.forEach(row -> values.add(row[column]));
    return values;
  }
}
