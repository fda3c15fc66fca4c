package dev.consort.server.reading;

import dev.consort.project.Snapshot;
import dev.consort.project.printing.ConflictJson;
import dev.consort.server.http.Refusal;
import io.javalin.http.Context;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** What {@code conflicts} prints as JSON, whole or a page at a time. */
final class ConflictList {
  private final List<List<Object>> page = new ArrayList<>();
  private long total;

  private ConflictList() {}

  static void send(Context context, Snapshot snapshot) {
    Parameters asked = new Parameters(context, "status", "limit", "after");
    Optional<String> status = asked.oneOf("status", List.of("open", "settled", "stale"));
    Optional<Long> limit = asked.number("limit", JsonLinesAnswer.MOST);
    long skipped = asked.number("after", Long.MAX_VALUE).orElse(0L);
    ConflictList list = new ConflictList();
    read(
        snapshot,
        status,
        line -> {
          if (list.total++ >= skipped && list.page.size() < limit.orElse(0L)) {
            list.page.add(line);
          }
        });
    if (limit.isEmpty()) {
      if (skipped > 0) {
        throw Refusal.badRequest("`after` needs `limit`");
      }
      // They may be too many to hold, so they are read again now that they are counted.
      JsonLinesAnswer.describe(context, list.total, Optional.empty());
      JsonLinesAnswer.send(
          context, ConflictJson.COLUMNS, out -> read(snapshot, status, out::write));
      return;
    }
    Optional<Long> next = Optional.of(skipped + list.page.size()).filter(end -> end < list.total);
    JsonLinesAnswer.describe(context, list.total, next.map(String::valueOf));
    JsonLinesAnswer.send(context, ConflictJson.COLUMNS, out -> list.page.forEach(out::write));
  }

  private static void read(
      Snapshot snapshot, Optional<String> status, Consumer<List<Object>> lines) {
    if (!status.equals(Optional.of("stale"))) {
      snapshot.conflicts(
          conflict -> {
            if (status.map(ConflictJson.status(conflict)::equals).orElse(true)) {
              lines.accept(ConflictJson.line(conflict));
            }
          });
    }
    if (status.map("stale"::equals).orElse(true)) {
      snapshot.staleRejections(
          pattern ->
              lines.accept(ConflictJson.stale(pattern, snapshot.relation(pattern.relation()))));
    }
  }
}
