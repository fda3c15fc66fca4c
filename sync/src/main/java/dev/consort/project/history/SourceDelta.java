package dev.consort.project.history;

import dev.consort.algebra.Type;
import dev.consort.algebra.values.Domain;
import dev.consort.project.catalog.StoredJson;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of one source: its earlier rows are its heir's rows, less this change.
 *
 * @param source its {@linkplain ProgramContext#sources key} in the earlier version
 * @param heir its key in the later one, or the empty text if its rows went on nowhere
 * @param rows a small change. Each row has its weight after its values, and may repeat
 * @param pieces a large one
 */
public record SourceDelta(
    String source,
    String heir,
    List<Type> types,
    List<@Nullable Object[]> rows,
    List<Piece> pieces) {
  static final int MOST_ROWS = 100;
  private static final int MOST_BYTES = 16_000;

  /** A source that has another key, and the same rows. */
  public static SourceDelta renamed(String source, String heir, List<Type> types) {
    return new SourceDelta(source, heir, types, List.of(), List.of());
  }

  static boolean fitInLink(List<@Nullable Object[]> rows, int width) {
    return rows.size() <= MOST_ROWS && bytes(rows, width) <= MOST_BYTES;
  }

  /** About what a database takes for these rows. */
  static long bytes(List<@Nullable Object[]> rows, int width) {
    long bytes = 0;
    for (@Nullable Object[] row : rows) {
      bytes += (width + 2L) * Long.BYTES;
      for (int column = 0; column < width; column++) {
        Object value = row[column];
        bytes +=
            value == null || value instanceof Long || value instanceof Double
                ? 0
                : value.toString().length();
      }
    }
    return bytes;
  }

  Object tree() {
    List<String> typeNames = new ArrayList<>(types.size());
    types.forEach(type -> typeNames.add(HistoryTables.spell(type)));
    List<Object> lines = new ArrayList<>(rows.size());
    for (@Nullable Object[] row : rows) {
      List<@Nullable Object> line = new ArrayList<>(types.size() + 1);
      for (int column = 0; column < types.size(); column++) {
        Object value = row[column];
        line.add(
            value == null || value instanceof Long
                ? value
                : Domain.of(types.get(column)).exactText(value));
      }
      line.add(row[types.size()]);
      lines.add(line);
    }
    List<Object> large = new ArrayList<>(pieces.size());
    pieces.forEach(piece -> large.add(piece.tree()));
    return List.of(source, heir, typeNames, lines, large);
  }

  static SourceDelta of(StoredJson json) {
    List<StoredJson> fields = json.list(field -> field);
    List<Type> types = fields.get(2).list(type -> Type.parse(type.text()));
    return new SourceDelta(
        fields.get(0).text(),
        fields.get(1).text(),
        types,
        fields.get(3).list(line -> row(line.list(cell -> cell), types)),
        fields.get(4).list(piece -> Piece.of(piece, types)));
  }

  private static @Nullable Object[] row(List<StoredJson> cells, List<Type> types) {
    @Nullable Object[] row = new Object[cells.size()];
    for (int column = 0; column < row.length; column++) {
      Object cell = cells.get(column).value();
      if (cell instanceof String text) {
        row[column] = Domain.of(types.get(column)).restore(text);
      } else if (cell instanceof Number number) {
        row[column] = number.longValue();
      }
    }
    return row;
  }
}
