package dev.consort.engine.postgres;

import dev.consort.algebra.Type;
import dev.consort.engine.scalars.ScalarSql;
import dev.consort.engine.sql.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The columns of some rows: {@code c0}, {@code c1} and so on, then perhaps the tally. */
record RowShape(List<Type> types, boolean hasTally) {
  private static final String TALLIED = "tallied ";

  static RowShape of(Select select) {
    return new RowShape(select.types(), select.hasTally());
  }

  static RowShape parse(String text) {
    List<Type> types = new ArrayList<>();
    for (String type : text.replace(TALLIED, "").toUpperCase(Locale.ROOT).split(" ", -1)) {
      String[] parts = type.contains("(") ? type.split("[(,)]", -1) : new String[] {type, "0", "0"};
      types.add(
          new Type(
              Type.Kind.valueOf(parts[0]), Integer.parseInt(parts[1]), Integer.parseInt(parts[2])));
    }
    return new RowShape(types, text.startsWith(TALLIED));
  }

  static String collated(String value, Type type) {
    return type.equals(Type.TEXT) ? value + " COLLATE \"C\"" : value;
  }

  /** The number of columns, with the tally. */
  int width() {
    return types.size() + (hasTally ? 1 : 0);
  }

  String name(int column) {
    return column < types.size() ? Select.column(column) : Select.TALLY;
  }

  Type type(int column) {
    return column < types.size() ? types.get(column) : Type.INT;
  }

  /** The types of all columns, with the tally. */
  List<Type> allTypes() {
    return IntStream.range(0, width()).mapToObj(this::type).toList();
  }

  /** One text per column, with commas between. */
  String each(IntFunction<String> text) {
    return IntStream.range(0, width()).mapToObj(text).collect(Collectors.joining(", "));
  }

  String names() {
    return each(this::name);
  }

  /** A query's rows in exactly these types, which a table made from it will then have. */
  String typed(String query, ScalarSql scalars) {
    return "SELECT "
        + each(
            column ->
                collated(
                        "CAST(" + name(column) + " AS " + scalars.type(type(column)) + ")",
                        type(column))
                    + " AS "
                    + name(column))
        + " FROM ("
        + query
        + ") s";
  }

  @Override
  public String toString() {
    return (hasTally ? TALLIED : "")
        + types.stream().map(Type::toString).collect(Collectors.joining(" "));
  }
}
