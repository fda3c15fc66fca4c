package dev.consort.project.printing;

import dev.consort.algebra.program.Attribution;
import dev.consort.algebra.values.UnknownSpelling;
import dev.consort.formats.output.OutputFormat;
import dev.consort.project.Conflict;
import dev.consort.project.RecordedDecision;
import dev.consort.project.sync.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A side of a conflict, or a stale decision, as a line of a table. */
public record ConflictLine(
    String status,
    String outcome,
    String row,
    List<String> peers,
    List<String> claimedBy,
    @Nullable RecordedDecision decision) {
  private static final List<String> FOR_PEOPLE =
      List.of("status", "outcome", "row", "claimed_by", "decision");
  private static final List<String> FOR_FILES =
      List.of("status", "outcome", "row", "peers", "claimed_by", "author", "time", "reason");

  public static List<String> columns(OutputFormat format) {
    return format == OutputFormat.TABLE ? FOR_PEOPLE : FOR_FILES;
  }

  public static ConflictLine of(Conflict conflict, Conflict.Side side) {
    return new ConflictLine(
        ConflictJson.status(conflict),
        ConflictJson.outcome(side),
        Values.fact(conflict.relation(), side.row()),
        side.peers(),
        side.claimedBy(),
        side.decision());
  }

  public static ConflictLine of(RecordedDecision stale) {
    return new ConflictLine(
        ConflictJson.STALE,
        stale.verdict().word() + "ed",
        stale.row(),
        List.of(),
        List.of(),
        stale);
  }

  public List<@Nullable Object> cells(OutputFormat format) {
    Attribution by = decision == null ? Attribution.NONE : decision.attribution();
    String claimants = String.join(", ", claimedBy);
    if (format == OutputFormat.TABLE) {
      return List.of(
          status, outcome, UnknownSpelling.readable(row), claimants, by.written().strip());
    }
    List<@Nullable Object> cells =
        new ArrayList<>(List.of(status, outcome, row, String.join(", ", peers)));
    Stream.of(claimants, by.author(), by.time(), by.reason())
        .forEach(text -> cells.add(text.isEmpty() ? null : text));
    return cells;
  }
}
