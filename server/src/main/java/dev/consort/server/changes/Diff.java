package dev.consort.server.changes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.formats.output.Values;
import dev.consort.project.RelationReport;
import dev.consort.project.Snapshot;
import dev.consort.project.printing.ReportJson;
import dev.consort.project.printing.Rows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * What one version changed, spelt once for all subscribers.
 *
 * @param changes by relation, its changes as JSON with commas. One with too many has no entry
 */
record Diff(long version, List<RelationReport> relations, Map<String, byte[]> changes) {
  static final int MOST_ROWS = 50_000;
  static final int MOST_BYTES = 8 << 20;

  /** What it takes to hold a version or a relation, apart from rows. */
  private static final int OVERHEAD = 200;

  private static final class TooLong extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** Reads the smallest changes first, and never starts on one that is known not to fit. */
  static Diff read(Snapshot snapshot, List<RelationReport> reports) {
    List<RelationReport> changed = reports.stream().filter(each -> size(each) > 0).toList();
    Map<String, byte[]> changes = new HashMap<>();
    long rows = 0;
    long room = MOST_BYTES;
    for (RelationReport relation :
        changed.stream().sorted(Comparator.comparingLong(Diff::size)).toList()) {
      rows += size(relation);
      if (rows > MOST_ROWS) {
        break;
      }
      try {
        byte[] json = spell(snapshot, relation.name(), room);
        changes.put(relation.name(), json);
        room -= json.length;
      } catch (TooLong tooLong) {
        break;
      }
    }
    return new Diff(snapshot.version(), changed, changes);
  }

  long bytes() {
    return OVERHEAD * (1L + relations.size())
        + changes.values().stream().mapToLong(json -> json.length).sum();
  }

  Diff only(Predicate<String> wanted) {
    return new Diff(
        version, relations.stream().filter(each -> wanted.test(each.name())).toList(), changes);
  }

  boolean hasAllRows() {
    return relations.stream().allMatch(relation -> changes.containsKey(relation.name()));
  }

  /** An event's data, in pieces that subscribers share. */
  List<byte[]> json(boolean withRows) {
    List<byte[]> pieces = new ArrayList<>();
    pieces.add(utf8("{\"version\":" + version + ",\"relations\":" + ReportJson.of(relations)));
    if (withRows) {
      pieces.add(utf8(",\"changes\":["));
      String separator = "";
      for (RelationReport relation : relations) {
        byte[] rows = changes.getOrDefault(relation.name(), new byte[0]);
        if (rows.length > 0) {
          pieces.add(utf8(separator));
          pieces.add(rows);
          separator = ",";
        }
      }
      pieces.add(utf8("]"));
    }
    pieces.add(utf8("}"));
    return pieces;
  }

  private static byte[] spell(Snapshot snapshot, String name, long room) {
    StringBuilder json = new StringBuilder();
    snapshot.diff(
        name,
        (relation, change) -> {
          json.append(json.isEmpty() ? "" : ",")
              .append("{\"relation\":" + Values.json(relation.name()))
              .append(",\"weight\":" + change.weight())
              .append(",\"row\":" + Rows.object(Rows.columns(relation), change.row()) + "}");
          if (json.length() > room) {
            throw new TooLong();
          }
        });
    return utf8(json.toString());
  }

  private static long size(RelationReport relation) {
    return relation.inserted() + relation.deleted();
  }

  private static byte[] utf8(String text) {
    return text.getBytes(UTF_8);
  }
}
