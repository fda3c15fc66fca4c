package dev.consort.cli.project;

import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.project.Project;
import dev.consort.project.ProjectHistory;
import dev.consort.project.UndoReport;
import dev.consort.project.WriteOptions;
import dev.consort.project.printing.HistoryJson;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code consort undo}. */
@Command(
    description = {
      "Take back a change to kept rows, a decision or a pull, as a new version.",
      "Where the cause lies in a file, it says which file to restore."
    })
public final class UndoCommand extends ProjectCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "VERSION",
      description = "A number, a tag or a time. Default: the latest.")
  String version = ProjectHistory.LATEST;

  @Option(names = "--dry-run", description = "Show what would change, and change nothing.")
  boolean dryRun;

  @Option(names = "--json", description = "Print what was done as one JSON object.")
  boolean json;

  @Mixin StrategyOption strategy = new StrategyOption();
  @Mixin AuthorOption author = new AuthorOption();

  @Override
  protected int run(Project project, Progress progress) {
    WriteOptions options = author.sign(strategy.options(progress), terminal());
    UndoReport undo =
        dryRun
            ? project.history().previewUndo(version, options)
            : project.history().undo(version, options);
    progress.close();
    if (json) {
      terminal().println(HistoryJson.of(undo).toString());
      return Main.SUCCESS;
    }
    if (dryRun) {
      terminal()
          .println("would undo version " + undo.undone() + " as " + Reports.summary(undo.report()));
    } else {
      terminal().println("undid version " + undo.undone());
      Reports.print(undo.report(), terminal());
    }
    for (String peer : undo.held()) {
      terminal()
          .println(
              peer
                  + (dryRun ? " would be" : " is")
                  + " held until `consort pull --release "
                  + peer
                  + "`");
    }
    if (!undo.restore().isEmpty()) {
      terminal()
          .println(
              "the rest of version "
                  + undo.undone()
                  + " came from "
                  + String.join(", ", undo.restore())
                  + ": restore that, and run `consort sync`");
    }
    return Main.SUCCESS;
  }
}
