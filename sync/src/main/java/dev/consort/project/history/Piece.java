package dev.consort.project.history;

import dev.consort.algebra.Type;
import dev.consort.project.catalog.StoredJson;
import java.util.List;

/**
 * Weighted rows that are too many for a link, and lie in one of the {@link HistoryTables}.
 *
 * @param serial marks its rows in that table
 * @param nullable per column, whether it may hold a null
 * @param bytes an estimate
 */
record Piece(long serial, List<Type> types, List<Boolean> nullable, long rows, long bytes) {
  Object tree() {
    return List.of(serial, nullable, rows, bytes);
  }

  static Piece of(StoredJson json, List<Type> types) {
    List<StoredJson> fields = json.list(field -> field);
    return new Piece(
        fields.get(0).number(),
        types,
        fields.get(1).list(StoredJson::flag),
        fields.get(2).number(),
        fields.get(3).number());
  }
}
