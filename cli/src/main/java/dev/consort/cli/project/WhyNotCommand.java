package dev.consort.cli.project;

import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.provenance.Absence;
import dev.consort.project.provenance.printing.AbsenceText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code consort why-not}. */
@Command(description = "Show what keeps a row out, and what each rule lacks to derive it.")
public final class WhyNotCommand extends ProjectCommand {
  /** What {@code --format} takes. */
  enum Style {
    TEXT,
    TABLE,
    JSON
  }

  @Parameters(paramLabel = "FACT", description = "A row as a rule writes it. It may hold `_`.")
  String fact = "";

  @Option(names = "--format", paramLabel = "FORMAT", description = "text or json.")
  Style style = Style.TEXT;

  @Option(names = "--json", description = "The same as --format json.")
  boolean json;

  @Mixin AtOption at = new AtOption();

  @Override
  protected int run(Project project, Progress progress) {
    try (Snapshot snapshot = at.snapshot(project, terminal(), progress)) {
      Absence absence = snapshot.provenance().whyNot(fact);
      progress.close();
      if (json || style == Style.JSON) {
        terminal().println(AbsenceText.json(absence));
      } else {
        AbsenceText.print(absence, terminal()::println);
      }
    }
    return Main.SUCCESS;
  }
}
