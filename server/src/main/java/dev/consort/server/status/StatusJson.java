package dev.consort.server.status;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.consort.project.Status;
import dev.consort.server.http.Errors;
import dev.consort.server.http.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The status, as {@code /api/status} and {@code consort status --json} give it. */
public final class StatusJson {
  private StatusJson() {}

  public static ObjectNode of(Status status, List<String> waitingFiles) {
    ObjectNode json =
        Json.object()
            .put("status", status.isOk() ? "ok" : "stalled")
            .put("version", status.version());
    ObjectNode files = json.putObject("files");
    waitingFiles.forEach(files.putArray("waiting")::add);
    files.set("failure", status.fileFailure().isEmpty() ? null : Errors.json(status.fileFailure()));
    ArrayNode sources = json.putArray("sources");
    Instant now = Instant.now();
    status.sources().forEach(source -> write(source, now, sources.addObject()));
    ArrayNode stalled = json.putArray("stalled");
    status.stalled().forEach(each -> write(each, stalled.addObject()));
    return json;
  }

  private static void write(Status.Source source, Instant now, ObjectNode json) {
    json.put("name", source.name())
        .put("kind", source.kind())
        .put("stalled", source.isStalled())
        .put("last_read", Objects.toString(source.lastRead(), null))
        .put(
            "lag_seconds",
            source.lag(now).map(lag -> BigDecimal.valueOf(lag.toMillis(), 3)).orElse(null))
        .put("compared_in_full", nullIfEmpty(source.comparedInFull()))
        .put("held_wal_bytes", source.heldWalBytes());
    source.notes().forEach(json.putArray("notes")::add);
  }

  private static void write(Status.Stalled stalled, ObjectNode json) {
    json.put("name", stalled.name())
        .put("version", stalled.version())
        .put("since", stalled.since().toString())
        .put("waits_for", nullIfEmpty(stalled.waitsFor()))
        .setAll(Errors.json(stalled.cause()));
  }

  private static @Nullable String nullIfEmpty(String text) {
    return text.isEmpty() ? null : text;
  }
}
