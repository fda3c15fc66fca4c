package dev.consort.cli.project;

import dev.consort.algebra.program.Attribution;
import dev.consort.algebra.program.Relation;
import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.project.Conflict;
import dev.consort.project.Project;
import dev.consort.project.RecordedDecision;
import dev.consort.project.Snapshot;
import dev.consort.project.printing.ConflictJson;
import dev.consort.project.sync.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code consort conflicts}. */
@Command(
    description = {
      "List the rows that share a key, and the decisions that are stale.",
      "A table has a line per row, written as `accept` takes it. JSON has an object per conflict."
    })
public final class ConflictsCommand extends ProjectCommand {
  private static final List<String> FOR_PEOPLE =
      List.of("status", "outcome", "row", "claimed_by", "decision");
  private static final List<String> FOR_FILES =
      List.of("status", "outcome", "row", "peers", "claimed_by", "author", "time", "reason");

  @Mixin FormatOption format = new FormatOption();

  @Option(names = "--open", description = "Only the conflicts that wait for a decision here.")
  boolean onlyOpen;

  @Override
  protected int run(Project project, Progress progress) {
    OutputFormat chosen = format.or(OutputFormat.TABLE);
    boolean asJson = chosen == OutputFormat.JSON;
    // Fails, before any header is printed, if the project has never been synced.
    project.program();
    try (Snapshot snapshot = project.snapshot()) {
      progress.close();
      try (RowWriter out =
          terminal()
              .rows(
                  chosen,
                  asJson
                      ? ConflictJson.COLUMNS
                      : chosen == OutputFormat.TABLE ? FOR_PEOPLE : FOR_FILES)) {
        snapshot.conflicts(
            this::isWanted,
            0,
            Long.MAX_VALUE,
            conflict -> {
              if (asJson) {
                out.write(ConflictJson.line(conflict));
              } else {
                conflict.sides().forEach(side -> out.write(Line.of(conflict, side).cells(chosen)));
              }
            });
        if (!onlyOpen) {
          snapshot.staleDecisions(
              stale ->
                  out.write(
                      asJson
                          ? ConflictJson.stale(stale, snapshot.relation(stale.pattern().relation()))
                          : Line.of(stale).cells(chosen)));
        }
      }
    }
    return Main.SUCCESS;
  }

  private boolean isWanted(Conflict conflict) {
    return !onlyOpen
        || (conflict.isOpen() && Relation.peerOf(conflict.relation().node()).isEmpty());
  }

  /** A side of a conflict, or a stale decision. */
  private record Line(
      String status,
      String outcome,
      String row,
      List<String> peers,
      List<String> claimedBy,
      @Nullable RecordedDecision decision) {
    static Line of(Conflict conflict, Conflict.Side side) {
      return new Line(
          ConflictJson.status(conflict),
          ConflictJson.outcome(side),
          Values.fact(conflict.relation(), side.row()),
          side.peers(),
          side.claimedBy(),
          side.decision());
    }

    static Line of(RecordedDecision stale) {
      return new Line(
          ConflictJson.STALE,
          stale.verdict().word() + "ed",
          stale.row(),
          List.of(),
          List.of(),
          stale);
    }

    List<@Nullable Object> cells(OutputFormat format) {
      Attribution by = decision == null ? Attribution.NONE : decision.attribution();
      String claimants = String.join(", ", claimedBy);
      if (format == OutputFormat.TABLE) {
        return List.of(status, outcome, row, claimants, by.written().strip());
      }
      List<@Nullable Object> cells =
          new ArrayList<>(List.of(status, outcome, row, String.join(", ", peers)));
      Stream.of(claimants, by.author(), by.time(), by.reason())
          .forEach(text -> cells.add(text.isEmpty() ? null : text));
      return cells;
    }
  }
}
