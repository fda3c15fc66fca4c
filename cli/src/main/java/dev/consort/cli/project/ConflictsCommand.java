package dev.consort.cli.project;

import dev.consort.algebra.program.Relation;
import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.project.Conflict;
import dev.consort.project.Project;
import dev.consort.project.RowPattern;
import dev.consort.project.Snapshot;
import dev.consort.project.printing.ConflictJson;
import dev.consort.project.sync.Values;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code consort conflicts}. */
@Command(
    description = {
      "List the rows that share a key, and the rejections that match nothing.",
      "A table has a line per row, written as `accept` takes it. JSON has an object per conflict."
    })
public final class ConflictsCommand extends ProjectCommand {
  @Mixin FormatOption format = new FormatOption();

  @Option(names = "--open", description = "Only the conflicts that wait for a decision here.")
  boolean onlyOpen;

  @Override
  protected int run(Project project, Progress progress) {
    OutputFormat chosen = format.or(OutputFormat.TABLE);
    boolean asJson = chosen == OutputFormat.JSON;
    List<String> columns =
        asJson ? ConflictJson.COLUMNS : List.of("status", "outcome", "row", "peers");
    // Fails, before any header is printed, if the project has never been synced.
    project.program();
    try (Snapshot snapshot = project.snapshot()) {
      progress.close();
      try (RowWriter out = terminal().rows(chosen, columns)) {
        snapshot.conflicts(
            conflict -> {
              boolean isOwn = Relation.peerOf(conflict.relation().node()).isEmpty();
              if (!onlyOpen || (conflict.isOpen() && isOwn)) {
                (asJson ? List.of(ConflictJson.line(conflict)) : lines(conflict))
                    .forEach(out::write);
              }
            });
        if (!onlyOpen) {
          snapshot.staleRejections(
              pattern -> out.write(stale(pattern, snapshot.relation(pattern.relation()), asJson)));
        }
      }
    }
    return Main.SUCCESS;
  }

  private static List<List<Object>> lines(Conflict conflict) {
    return conflict.sides().stream()
        .map(
            side ->
                List.<Object>of(
                    ConflictJson.status(conflict),
                    ConflictJson.outcome(side),
                    Values.fact(conflict.relation(), side.row()),
                    String.join(", ", side.peers())))
        .toList();
  }

  private static List<Object> stale(RowPattern pattern, Relation relation, boolean asJson) {
    return asJson
        ? ConflictJson.stale(pattern, relation)
        : List.of(ConflictJson.STALE, "rejected", Values.pattern(relation, pattern), "");
  }
}
