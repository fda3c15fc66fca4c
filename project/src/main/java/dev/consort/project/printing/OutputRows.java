package dev.consort.project.printing;

import dev.consort.algebra.Column;
import dev.consort.algebra.program.Relation;
import dev.consort.formats.output.JsonLiteral;
import dev.consort.formats.output.JsonObject;
import dev.consort.project.Change;
import dev.consort.project.Unknown;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A project's rows, as the writers of rows take them. */
public final class OutputRows {
  private OutputRows() {}

  public static List<String> columns(Relation relation) {
    return relation.columns().stream().map(Column::name).toList();
  }

  public static boolean holdsUnknown(List<@Nullable Object> row) {
    for (Object value : row) {
      if (value instanceof Unknown) {
        return true;
      }
    }
    return false;
  }

  public static List<@Nullable Object> printable(List<@Nullable Object> row) {
    if (!holdsUnknown(row)) {
      return row;
    }
    List<@Nullable Object> values = new ArrayList<>(row.size());
    for (Object value : row) {
      values.add(
          value instanceof Unknown unknown
              ? new dev.consort.formats.output.UnknownCell(unknown.name())
              : value);
    }
    return values;
  }

  /** The columns of {@link #line}, which as JSON are what {@code apply} reads. */
  public static final List<String> LINE_COLUMNS = List.of("relation", "weight", "row");

  public static List<Object> line(Relation relation, Change change) {
    return List.of(
        relation.name(),
        change.weight(),
        new JsonLiteral(object(column -> relation.columns().get(column).name(), change.row())));
  }

  /** Named values as a JSON object. */
  public static String object(List<String> names, List<@Nullable Object> cells) {
    return object(names::get, cells);
  }

  private static String object(IntFunction<String> names, List<@Nullable Object> cells) {
    List<@Nullable Object> values = printable(cells);
    var row = new JsonObject();
    for (int i = 0; i < values.size(); i++) {
      row.put(names.apply(i), values.get(i));
    }
    return row.toString();
  }
}
