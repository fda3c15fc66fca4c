package dev.consort.server.changes;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.consort.algebra.program.Relation;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.project.Change;
import dev.consort.project.RelationReport;
import dev.consort.project.Snapshot;
import dev.consort.project.Version;
import dev.consort.project.VersionComparison;
import dev.consort.project.printing.OutputRows;
import dev.consort.project.printing.ReportJson;
import dev.consort.server.http.EventId;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * What one version changed, spelt once for all subscribers.
 *
 * @param changes by relation, its changes as JSON Lines. One with too many has no entry
 */
record Diff(
    EventId id, EventId previous, List<RelationReport> relations, Map<String, String> changes) {
  static final int MOST_ROWS = 50_000;
  static final int MOST_BYTES = 8 << 20;

  /** What it takes to hold a version or a relation, apart from rows. */
  private static final int OVERHEAD = 200;

  private static final class TooLong extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** Gives one relation's changes. */
  @FunctionalInterface
  private interface Changes {
    void of(String name, BiConsumer<Relation, Change> changes);
  }

  static Diff read(Snapshot snapshot, List<RelationReport> reports) {
    return read(
        EventId.of(snapshot),
        new EventId(snapshot.version() - 1, snapshot.previousMark()),
        reports,
        snapshot::diff);
  }

  /**
   * Of an earlier version. Rows that may differ from those that were served are left out, so that
   * the client reads anew.
   */
  static Diff read(VersionComparison step) {
    var id = new EventId(step.to().version(), step.to().mark());
    var previous = new EventId(step.from().version(), step.from().mark());
    List<RelationReport> reports = step.entry().map(Version::relations).orElseGet(step::relations);
    if (!step.caveats().isEmpty()) {
      return new Diff(id, previous, reports, Map.of());
    }
    return read(id, previous, reports, (name, changes) -> step.diff(name, Long.MAX_VALUE, changes));
  }

  /** Reads the smallest changes first, and never starts on one that is known not to fit. */
  private static Diff read(
      EventId id, EventId previous, List<RelationReport> reports, Changes source) {
    List<RelationReport> changed = reports.stream().filter(each -> size(each) > 0).toList();
    Map<String, String> changes = new HashMap<>();
    long rows = 0;
    long room = MOST_BYTES;
    for (RelationReport relation :
        changed.stream().sorted(Comparator.comparingLong(Diff::size)).toList()) {
      rows += size(relation);
      if (rows > MOST_ROWS) {
        break;
      }
      try {
        String json = spell(source, relation.name(), room);
        changes.put(relation.name(), json);
        room -= json.length();
      } catch (TooLong tooLong) {
        break;
      }
    }
    return new Diff(id, previous, changed, changes);
  }

  long bytes() {
    return OVERHEAD * (1L + relations.size())
        + changes.values().stream().mapToLong(String::length).sum();
  }

  Diff only(Predicate<String> wanted) {
    return new Diff(
        id,
        previous,
        relations.stream().filter(each -> wanted.test(each.name())).toList(),
        changes);
  }

  boolean hasAllRows() {
    return relations.stream().allMatch(relation -> changes.containsKey(relation.name()));
  }

  /** Writes an event's data, without copying the rows that subscribers share. */
  void write(JsonGenerator json, boolean withRows) throws IOException {
    json.writeStartObject();
    json.writeNumberField("version", id.number());
    json.writeFieldName("relations");
    json.writeRawValue(ReportJson.of(relations));
    if (withRows) {
      json.writeArrayFieldStart("changes");
      for (RelationReport relation : relations) {
        for (var lines = changes.getOrDefault(relation.name(), "").lines().iterator();
            lines.hasNext(); ) {
          json.writeRawValue(lines.next());
        }
      }
      json.writeEndArray();
    }
    json.writeEndObject();
  }

  private static String spell(Changes source, String name, long room) {
    var lines = new StringWriter();
    try (RowWriter out = OutputFormat.JSON.open(lines, OutputRows.LINE_COLUMNS)) {
      source.of(
          name,
          (relation, change) -> {
            out.write(OutputRows.line(relation, change));
            out.flush();
            if (lines.getBuffer().length() > room) {
              throw new TooLong();
            }
          });
    }
    return lines.toString();
  }

  private static long size(RelationReport relation) {
    return relation.inserted() + relation.deleted();
  }
}
