package dev.consort.server.reading;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.consort.project.RelationReport;
import dev.consort.project.Snapshot;
import dev.consort.project.Version;
import dev.consort.project.printing.ReportJson;
import dev.consort.server.http.Json;
import io.javalin.http.Context;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The log, newest first, with the time that maintaining is estimated to have saved. */
final class VersionHistory {
  private static final long USUAL_LIMIT = 100;

  private VersionHistory() {}

  static void send(Context context, Snapshot snapshot) {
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
    answer.put("next", older.size() > limit ? (Long) older.get((int) limit - 1).number() : null);
    ArrayNode versions = answer.putArray("versions");
    older.stream().limit(limit).forEach(version -> versions.add(json(version, relation)));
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

  private static ObjectNode json(Version version, Optional<String> relation) {
    ObjectNode json =
        Json.object()
            .put("version", version.number())
            .put("time", version.time())
            .put("command", version.command())
            .putRawValue("relations", new RawValue(ReportJson.of(changes(version, relation))));
    return timed(json, version.timing());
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
