package dev.consort.cli.project;

import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.WriteOptions;
import dev.consort.project.printing.ReportJson;
import java.io.IOException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that commits one version, and says what that did. */
public abstract class WritingCommand extends ProjectCommand {
  @Mixin StrategyOption strategy = new StrategyOption();

  @Option(names = "--json", description = "Print what was done as one JSON object.")
  boolean json;

  @Mixin AuthorOption author = new AuthorOption();

  protected abstract Report write(Project project, WriteOptions options) throws IOException;

  protected String json(Report report) {
    return ReportJson.of(report);
  }

  /** Adds to what is said of a write, on standard error. */
  protected void remark(Report report) {}

  /** Whether to say how reading the sources went. */
  protected boolean readsSources() {
    return false;
  }

  protected final WriteOptions options(Progress progress) {
    return author.sign(strategy.options(progress), terminal());
  }

  @Override
  protected int run(Project project, Progress progress) throws IOException {
    Report report = write(project, options(progress));
    progress.close();
    if (json) {
      terminal().println(json(report));
      if (Reports.isFirst(report)) {
        terminal().err().print("note: this is version 1 of a new database\n");
      }
    } else {
      Reports.print(report, terminal());
    }
    StatusNotes.warn(project.following().health().now().stalled(), terminal());
    if (readsSources()) {
      StatusNotes.remark(project, terminal());
    }
    remark(report);
    return Main.SUCCESS;
  }
}
