package dev.consort.project.backup;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.consort.project.catalog.StoredJson;
import java.util.List;

/**
 * What a backup says of itself. The other members of the zip are these:
 *
 * <pre>
 * catalog.json     the catalog's entries, as one object
 * tables/0.jsonl   a table's rows, each an array of texts and nulls
 * files/NAME       the program's files as last synced, for people
 * attached/NAME    what the caller added
 * </pre>
 *
 * @param platform as {@code Transaction.platform} gave it, if the program depends on that
 * @param tables their names, in the order of their numbers
 */
record BackupIndex(String time, String platform, List<String> tables) {
  static final String NAME = "consort-backup.json";
  static final String CATALOG = "catalog.json";
  static final String FILES = "files/";
  static final String ATTACHED = "attached/";

  /**
   * Raise it when an earlier release could misread a backup. The catalog has a number of its own.
   */
  static final int FORMAT = 1;

  /** A value may be as long as a column can hold. */
  static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
          .build();

  static String memberOf(int table) {
    return "tables/" + table + ".jsonl";
  }

  String json() {
    return StoredJson.write(
        StoredJson.object("format", FORMAT, "time", time, "platform", platform, "tables", tables));
  }

  static BackupIndex of(StoredJson json) {
    return new BackupIndex(
        json.text("time"), json.text("platform"), json.get("tables").list(StoredJson::text));
  }
}
