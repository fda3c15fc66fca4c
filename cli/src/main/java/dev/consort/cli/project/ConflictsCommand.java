package dev.consort.cli.project;

import dev.consort.algebra.program.Relation;
import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.project.Conflict;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.printing.ConflictJson;
import dev.consort.project.printing.ConflictLine;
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
  @Mixin FormatOption format = new FormatOption();

  @Option(names = "--open", description = "Only the conflicts that wait for a decision here.")
  boolean onlyOpen;

  @Mixin AtOption at = new AtOption();

  @Override
  protected int run(Project project, Progress progress) {
    OutputFormat chosen = format.or(OutputFormat.TABLE);
    boolean asJson = chosen == OutputFormat.JSON;
    // Fails, before any header is printed, if the project has never been synced.
    project.program();
    try (Snapshot snapshot = at.snapshot(project, terminal(), progress)) {
      progress.close();
      try (RowWriter out =
          terminal().rows(chosen, asJson ? ConflictJson.COLUMNS : ConflictLine.columns(chosen))) {
        snapshot.conflicts(
            this::isWanted,
            0,
            Long.MAX_VALUE,
            conflict -> {
              if (asJson) {
                out.write(ConflictJson.line(conflict));
              } else {
                conflict
                    .sides()
                    .forEach(side -> out.write(ConflictLine.of(conflict, side).cells(chosen)));
              }
            });
        if (!onlyOpen) {
          snapshot.staleDecisions(
              stale ->
                  out.write(
                      asJson
                          ? ConflictJson.stale(stale, snapshot.relation(stale.pattern().relation()))
                          : ConflictLine.of(stale).cells(chosen)));
        }
      }
    }
    return Main.SUCCESS;
  }

  private boolean isWanted(Conflict conflict) {
    return !onlyOpen
        || (conflict.isOpen() && Relation.peerOf(conflict.relation().node()).isEmpty());
  }
}
