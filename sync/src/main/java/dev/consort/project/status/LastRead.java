package dev.consort.project.status;

import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.StoredJson;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What the last successful read of a source found.
 *
 * @param at when its rows were complete
 * @param comparedInFull why the captured changes were of no use, or the empty text
 * @param heldWalBytes negative for a source that is not replicated
 */
public record LastRead(Instant at, String comparedInFull, long heldWalBytes, List<String> notes) {
  private static final String KEY = "status/reads";

  /** Before anything is known. */
  public static final LastRead NEVER = new LastRead(Instant.EPOCH, "", -1, List.of());

  public LastRead at(Instant later) {
    return new LastRead(later, comparedInFull, heldWalBytes, notes);
  }

  public LastRead comparing(String why) {
    return new LastRead(at, why, heldWalBytes, notes);
  }

  public LastRead noting(String note) {
    return new LastRead(
        at, comparedInFull, heldWalBytes, Stream.concat(notes.stream(), Stream.of(note)).toList());
  }

  LastRead holding(long walBytes) {
    return new LastRead(at, comparedInFull, walBytes, notes);
  }

  /** By the sources' nodes. */
  static Map<String, LastRead> stored(Catalog catalog) {
    String json = catalog.transaction().entry(KEY);
    return json.isEmpty() ? Map.of() : StoredJson.read(json, all -> all.map(LastRead::of));
  }

  static void store(Catalog catalog, Map<String, LastRead> reads) {
    Map<String, Object> trees = new TreeMap<>();
    reads.forEach((source, read) -> trees.put(source, read.tree()));
    catalog.recordEntry(KEY, trees.isEmpty() ? "" : StoredJson.write(trees));
  }

  private Object tree() {
    return StoredJson.object(
        "at", at.toEpochMilli(),
        "comparedInFull", comparedInFull,
        "heldWalBytes", heldWalBytes,
        "notes", notes);
  }

  private static LastRead of(StoredJson json) {
    return new LastRead(
        Instant.ofEpochMilli(json.number("at")),
        json.text("comparedInFull"),
        json.number("heldWalBytes"),
        json.get("notes").list(StoredJson::text));
  }
}
