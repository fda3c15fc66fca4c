package dev.consort.engine;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.algebra.program.Relation;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A few rows that lie in one entry of the catalog, and that SQL clients read as a view.
 *
 * @param shape its name and its columns, of text, integers and timestamps in UTC
 */
public record EntryView(String key, Relation shape) {
  private static final char BETWEEN_ROWS = 30;
  private static final char BETWEEN_VALUES = 31;

  /**
   * The entry for these rows. The empty text is read as a null, and a control character as a space.
   */
  public static String text(List<@Nullable Object[]> rows) {
    StringBuilder text = new StringBuilder();
    for (@Nullable Object[] row : rows) {
      for (Object value : row) {
        if (value != null) {
          value.toString().chars().forEach(each -> text.append(each < ' ' ? ' ' : (char) each));
          text.append(value instanceof LocalDateTime time && isWholeMinute(time) ? ":00" : "");
        }
        text.append(BETWEEN_VALUES);
      }
      text.append(BETWEEN_ROWS);
    }
    return text.toString();
  }

  /** The view's query over the catalog's table, as both PostgreSQL and DuckDB take it. */
  public String query(String catalog) {
    List<String> columns = new ArrayList<>();
    for (Column column : shape.columns()) {
      String value =
          "nullif(split_part(line, chr(%d), %d), '')"
              .formatted((int) BETWEEN_VALUES, columns.size() + 1);
      if (column.type().equals(Type.INT)) {
        value = "CAST(" + value + " AS bigint)";
      } else if (column.type().equals(Type.TIMESTAMP)) {
        value = "CAST(" + value + " || '+00' AS timestamptz)";
      }
      columns.add(value + " AS " + column.name());
    }
    return """
        SELECT %s FROM (SELECT unnest(string_to_array(value, chr(%d))) AS line FROM %s \
        WHERE key = '%s') lines WHERE line <> ''"""
        .formatted(String.join(", ", columns), (int) BETWEEN_ROWS, catalog, key);
  }

  /** Java leaves the seconds of such a time out. */
  private static boolean isWholeMinute(LocalDateTime time) {
    return time.getSecond() == 0 && time.getNano() == 0;
  }
}
