package dev.consort.server.reading;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.consort.algebra.errors.Problem;
import dev.consort.formats.output.ValueSpelling;
import dev.consort.project.ProjectHistory;
import dev.consort.project.RelationReport;
import dev.consort.project.Revision;
import dev.consort.project.Snapshot;
import dev.consort.project.Tag;
import dev.consort.project.Version;
import dev.consort.project.VersionComparison;
import dev.consort.project.printing.HistoryJson;
import dev.consort.project.printing.ReportJson;
import dev.consort.server.http.Json;
import dev.consort.server.http.Refusal;
import io.javalin.http.Context;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The log, newest first, with the time that maintaining is estimated to have saved. */
final class VersionHistory {
  private static final long USUAL_LIMIT = 100;

  private final ProjectHistory history;

  /** Which versions can be read, and under which names. */
  private record Kept(long oldest, List<Tag> tags) {
    List<String> names(long version) {
      return tags.stream().filter(tag -> tag.version() == version).map(Tag::name).toList();
    }

    boolean has(long version) {
      return version >= oldest || !names(version).isEmpty();
    }
  }

  VersionHistory(ProjectHistory history) {
    this.history = history;
  }

  /** One version, with all that it changed if the history can tell. */
  void one(Context context, Snapshot snapshot) {
    String named = context.pathParam("version");
    long number = named.matches("[0-9]{1,18}") ? Long.parseLong(named) : history.version(named);
    Version version =
        snapshot.log().stream()
            .filter(entry -> entry.number() == number)
            .findFirst()
            .orElseThrow(
                () ->
                    new Refusal(
                        404,
                        Problem.of(Problem.Category.INPUT, "the log has no version " + number)));
    Kept kept = kept(snapshot);
    ObjectNode answer = json(version, Optional.empty(), kept).putNull("diff");
    if (kept.has(number) && (number == 1 || kept.has(number - 1))) {
      try (VersionComparison comparison = history.changesOf(number)) {
        answer.putRawValue("diff", new RawValue(HistoryJson.of(comparison).toString()));
      }
    }
    Json.send(context, answer);
  }

  private Kept kept(Snapshot snapshot) {
    return snapshot.version() == 0
        ? new Kept(0, List.of())
        : new Kept(history.extent().oldest(), history.tags());
  }

  void send(Context context, Snapshot snapshot) {
    Parameters asked = new Parameters(context, "limit", "before", "relation");
    long limit = asked.number("limit", JsonLinesAnswer.MOST).orElse(USUAL_LIMIT);
    long before = asked.number("before", Long.MAX_VALUE).orElse(Long.MAX_VALUE);
    Optional<String> relation = asked.text("relation");
    List<Version> log =
        snapshot.log().stream()
            .filter(version -> relation.isEmpty() || !changes(version, relation).isEmpty())
            .sorted(Comparator.comparingLong(Version::number).reversed())
            .toList();
    List<Version> older = log.stream().filter(version -> version.number() < before).toList();
    ObjectNode answer = totals(log);
    answer.put("offset", log.size() - older.size());
    answer.put("next", older.size() > limit ? (Long) older.get((int) limit - 1).number() : null);
    Kept kept = kept(snapshot);
    ArrayNode versions = answer.putArray("versions");
    older.stream().limit(limit).forEach(version -> versions.add(json(version, relation, kept)));
    Json.send(context, answer);
  }

  private static ObjectNode totals(List<Version> log) {
    List<Version.Timing> timings =
        log.stream().map(Version::timing).filter(Objects::nonNull).toList();
    Version.Timing sum =
        new Version.Timing(
            timings.stream().mapToLong(Version.Timing::computeMillis).sum(),
            timings.stream().mapToLong(Version.Timing::recomputeMillis).sum());
    return timed(Json.object().put("total", log.size()).put("timed", timings.size()), sum);
  }

  private static ObjectNode json(Version version, Optional<String> relation, Kept kept) {
    Revision revision = version.revision();
    ObjectNode json =
        Json.object()
            .put("version", version.number())
            .put("time", version.time())
            .put("command", version.command())
            .put("author", version.author())
            .put("readable", kept.has(version.number()))
            .putRawValue("tags", raw(kept.names(version.number())))
            .putRawValue("decisions", raw(HistoryJson.decisions(revision)))
            .putRawValue("publications", raw(HistoryJson.publications(revision)))
            .putRawValue("definitions", raw(HistoryJson.definitions(revision)))
            .putRawValue("relations", new RawValue(ReportJson.of(changes(version, relation))));
    return timed(json, version.timing());
  }

  private static RawValue raw(List<?> values) {
    return new RawValue(ValueSpelling.json(values));
  }

  private static List<RelationReport> changes(Version version, Optional<String> relation) {
    return version.relations().stream()
        .filter(change -> relation.map(change.name()::equalsIgnoreCase).orElse(true))
        .toList();
  }

  private static ObjectNode timed(ObjectNode json, Version.@Nullable Timing timing) {
    return timing == null
        ? json.putNull("compute_ms").putNull("recompute_ms").putNull("saved_ms")
        : json.put("compute_ms", timing.computeMillis())
            .put("recompute_ms", timing.recomputeMillis())
            .put("saved_ms", timing.savedMillis());
  }
}
