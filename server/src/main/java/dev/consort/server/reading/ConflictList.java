package dev.consort.server.reading;

import dev.consort.project.RecordedDecision;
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

  private final Snapshot snapshot;
  private final Optional<String> status;
  private final List<RecordedDecision> stale = new ArrayList<>();

  private ConflictList(Snapshot snapshot, Optional<String> status) {
    this.snapshot = snapshot;
    this.status = status;
    if (status.map(ConflictJson.STALE::equals).orElse(true)) {
      snapshot.staleDecisions(stale::add);
    }
  }

  static void send(Context context, Snapshot snapshot) {
    Parameters asked = new Parameters(context, "status", "limit", "after");
    Optional<String> status = asked.oneOf("status", List.of("open", "settled", "stale"));
    Optional<Long> limit = asked.number("limit", JsonLinesAnswer.MOST);
    long skipped = asked.number("after", Long.MAX_VALUE).orElse(0L);
    if (limit.isEmpty() && skipped > 0) {
      throw Refusal.badRequest("`after` needs `limit`");
    }
    ConflictList list = new ConflictList(snapshot, status);
    List<List<Object>> page = new ArrayList<>();
    long total = list.read(skipped, limit.orElse(0L), page::add);
    if (limit.isEmpty()) {
      // They may be too many to hold, so they are read again now that they are counted.
      JsonLinesAnswer.describe(context, total, Optional.empty());
      JsonLinesAnswer.send(context, ConflictJson.COLUMNS, out -> list.read(0, total, out::write));
      return;
    }
    Optional<Long> next = Optional.of(skipped + page.size()).filter(end -> end < total);
    JsonLinesAnswer.describe(context, total, next.map(String::valueOf));
    JsonLinesAnswer.send(context, ConflictJson.COLUMNS, out -> page.forEach(out::write));
  }

  /** Gives some lines, and says how many there are in all. */
  private long read(long skip, long limit, Consumer<List<Object>> lines) {
    long conflicts =
        status.equals(Optional.of(ConflictJson.STALE))
            ? 0
            : snapshot.conflicts(
                conflict -> status.map(ConflictJson.status(conflict)::equals).orElse(true),
                skip,
                limit,
                conflict -> lines.accept(ConflictJson.line(conflict)));
    long given = Math.min(limit, Math.max(0, conflicts - skip));
    stale.stream()
        .skip(Math.max(0, skip - conflicts))
        .limit(limit - given)
        .forEach(
            each ->
                lines.accept(
                    ConflictJson.stale(each, snapshot.relation(each.pattern().relation()))));
    return conflicts + stale.size();
  }
}
