package dev.consort.cli.project;

import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.project.Project;
import dev.consort.project.ProjectHistory;
import dev.consort.project.Report;
import dev.consort.project.WriteOptions;
import dev.consort.project.printing.ReportJson;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code consort history}. */
@Command(description = "Say how far back the history goes, or erase it.")
public final class HistoryCommand extends ProjectCommand {
  enum Action {
    SHOW,
    PURGE
  }

  @Parameters(
      arity = "0..1",
      paramLabel = "ACTION",
      description = "show (the default), or purge, which erases every earlier version for good.")
  Action action = Action.SHOW;

  @Option(names = "--drop-tags", description = "Let a purge erase tagged versions too.")
  boolean dropsTags;

  @Mixin AuthorOption author = new AuthorOption();
  @Mixin FormatOption format = new FormatOption();

  @Override
  protected int run(Project project, Progress progress) {
    if (action == Action.PURGE) {
      Report report =
          project
              .history()
              .purge(
                  dropsTags,
                  author.sign(WriteOptions.DEFAULT.reportingTo(progress::now), terminal()));
      progress.close();
      terminal()
          .println(
              format.or(OutputFormat.TABLE) == OutputFormat.JSON
                  ? ReportJson.of(report)
                  : "version "
                      + report.version()
                      + ": erased all before version "
                      + (report.version() - 1));
      return Main.SUCCESS;
    }
    if (dropsTags) {
      throw misuse("--drop-tags applies only to `history purge`");
    }
    ProjectHistory.Extent extent = project.history().extent();
    long tags = project.history().tags().size();
    progress.close();
    try (RowWriter out =
        terminal()
            .rows(format.or(OutputFormat.TABLE), List.of("oldest", "latest", "bytes", "tags"))) {
      out.write(List.of(extent.oldest(), extent.latest(), extent.bytes(), tags));
    }
    return Main.SUCCESS;
  }
}
