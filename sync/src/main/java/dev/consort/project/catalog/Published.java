package dev.consort.project.catalog;

import dev.consort.algebra.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * This project's last publication. The database keeps a copy of its rows, to find the next one's.
 *
 * @param digest of its manifest
 * @param columns by source
 */
public record Published(
    String peer, long number, String digest, Map<String, List<Column>> columns) {
  public static final Published NOTHING = new Published("", 0, "", Map.of());

  String json() {
    Map<String, Object> written = new LinkedHashMap<>();
    columns.forEach(
        (source, each) -> written.put(source, each.stream().map(StoredForms::of).toList()));
    return StoredJson.write(
        StoredJson.object("peer", peer, "number", number, "digest", digest, "columns", written));
  }

  static Published of(StoredJson json) {
    return new Published(
        json.text("peer"),
        json.number("number"),
        json.text("digest"),
        json.get("columns").map(StoredForms::columns));
  }
}
