package dev.consort.server.reading;

import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.ValueSpelling;
import dev.consort.project.Conflict;
import dev.consort.project.RecordedDecision;
import dev.consort.project.Snapshot;
import dev.consort.project.printing.ConflictJson;
import dev.consort.project.printing.ConflictLine;
import dev.consort.project.printing.OutputRows;
import dev.consort.server.http.Refusal;
import io.javalin.http.Context;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** What {@code conflicts} prints, whole or a page at a time. */
final class ConflictList {
  private final Snapshot snapshot;
  private final Optional<String> status;
  private final Optional<String> relation;
  private final SearchWords search;
  private final List<RecordedDecision> stale = new ArrayList<>();

  private ConflictList(Snapshot snapshot, Parameters asked) {
    this.snapshot = snapshot;
    status = asked.oneOf("status", List.of("open", "settled", "stale"));
    relation = asked.text("relation").map(name -> snapshot.relation(name).name());
    search = new SearchWords(asked.text("search").orElse(""));
    if (status.map(ConflictJson.STALE::equals).orElse(true)) {
      snapshot.staleDecisions(stale::add);
      stale.removeIf(each -> !isOf(each.pattern().relation()) || !search.areIn(each.row()));
    }
  }

  static void send(Context context, Snapshot snapshot) {
    Parameters asked =
        new Parameters(
            context, "status", "relation", "search", "limit", "after", "format", "spreadsheet");
    Optional<TableAnswer> file = TableAnswer.of(asked);
    Optional<Long> limit = asked.number("limit", JsonLinesAnswer.MOST);
    long skipped = asked.number("after", Long.MAX_VALUE).orElse(0L);
    if (limit.isEmpty() && skipped > 0) {
      throw Refusal.badRequest("`after` needs `limit`");
    }
    ConflictList list = new ConflictList(snapshot, asked);
    if (file.isPresent()) {
      file.get().send(context, ConflictLine.columns(OutputFormat.CSV), list::tabulate);
      return;
    }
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
    long conflicts = conflicts(skip, limit, conflict -> lines.accept(ConflictJson.line(conflict)));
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

  private void tabulate(TableAnswer.Lines lines) {
    Consumer<ConflictLine> out = line -> lines.accept(line.cells(OutputFormat.CSV));
    conflicts(
        0,
        Long.MAX_VALUE,
        conflict -> conflict.sides().forEach(side -> out.accept(ConflictLine.of(conflict, side))));
    stale.stream().map(ConflictLine::of).forEach(out);
  }

  private long conflicts(long skip, long limit, Consumer<Conflict> conflicts) {
    return status.equals(Optional.of(ConflictJson.STALE))
        ? 0
        : snapshot.conflicts(this::isWanted, skip, limit, conflicts);
  }

  private boolean isWanted(Conflict conflict) {
    return status.map(ConflictJson.status(conflict)::equals).orElse(true)
        && isOf(conflict.relation().name())
        && (search.isEmpty() || search.areIn(values(conflict)));
  }

  private boolean isOf(String name) {
    return relation.map(name::equalsIgnoreCase).orElse(true);
  }

  private static String values(Conflict conflict) {
    return conflict.sides().stream()
        .flatMap(side -> OutputRows.printable(side.row()).stream())
        .filter(Objects::nonNull)
        .map(ValueSpelling::text)
        .collect(Collectors.joining(" "));
  }
}
