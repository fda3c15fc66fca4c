package dev.consort.engine.postgres;

import dev.consort.algebra.Type;
import dev.consort.engine.scalars.ScalarSql;
import dev.consort.engine.sql.Select;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The columns of some rows: {@code c0}, {@code c1} and so on, then perhaps the tally. */
record RowShape(List<Type> types, boolean hasTally) {
  private static final String TALLIED = "tallied ";

  static RowShape of(Select select) {
    return new RowShape(select.types(), select.hasTally());
  }

  static RowShape parse(String text) {
    List<Type> types =
        Stream.of(text.replace(TALLIED, "").split(" ", -1)).map(Type::parse).toList();
    return new RowShape(types, text.startsWith(TALLIED));
  }

  static String collated(String value, Type type) {
    return type.isStoredAsText() ? value + " COLLATE \"C\"" : value;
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
        + types.stream().map(Type::encoded).collect(Collectors.joining(" "));
  }
}
