package dev.consort.cli.project;

import dev.consort.algebra.errors.Problem;
import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.output.OutputFormat;
import dev.consort.project.Project;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code consort verify}. */
@Command(
    description = {
      "Recompute everything from the stored source rows, and compare.",
      "It changes nothing. If they differ, it prints the changes that would make the stored rows"
          + " right, and exits with 1."
    })
public final class VerifyCommand extends ProjectCommand {
  @Mixin FormatOption format = new FormatOption();

  @Option(
      names = "--sources",
      description = "First compare the stored source rows with the real files, URLs and tables.")
  boolean sources;

  @Override
  protected int run(Project project, Progress progress) {
    OutputFormat chosen = format.or(OutputFormat.TABLE);
    boolean sourcesAgree = true;
    boolean agrees;
    try (var printer = new DiffPrinter(terminal(), chosen, progress)) {
      if (sources) {
        progress.now("reading the sources");
        sourcesAgree = project.verifySources(printer);
      }
      progress.now("recomputing");
      agrees = sourcesAgree && project.verify(printer);
    }
    terminal().flush();
    if (!sourcesAgree) {
      throw Problem.of(Problem.Category.DATABASE, "the stored rows differ from their sources")
          .withHelp("`consort refresh --full` reads them all again")
          .exception();
    }
    if (!agrees) {
      throw Problem.of(Problem.Category.DATABASE, "the stored rows differ from a fresh build")
          .withHelp("`consort export DIR` saves the kept rows, so that the rest can be built anew")
          .exception();
    }
    if (chosen == OutputFormat.TABLE) {
      terminal()
          .println(
              "ok: the stored rows match "
                  + (sources ? "their sources and " : "")
                  + "a fresh build");
    }
    StatusNotes.warn(project.status().stalled(), terminal());
    return Main.SUCCESS;
  }
}
