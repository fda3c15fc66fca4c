package dev.consort.cli.project;

import dev.consort.algebra.errors.Problem;
import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.output.OutputFormat;
import dev.consort.project.Project;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code consort verify}. */
@Command(
    description = {
      "Recompute everything from the stored source rows, and compare.",
      "It changes nothing. If they differ, it prints the changes that would make the stored rows"
          + " right, and exits with 1."
    })
public final class VerifyCommand extends ProjectCommand {
  @Mixin FormatOption format = new FormatOption();

  @Override
  protected int run(Project project, Progress progress) {
    progress.now("recomputing");
    OutputFormat chosen = format.or(OutputFormat.TABLE);
    boolean agrees;
    try (var printer = new DiffPrinter(terminal(), chosen, progress)) {
      agrees = project.verify(printer);
    }
    if (!agrees) {
      terminal().flush();
      throw Problem.of(Problem.Category.DATABASE, "the stored rows differ from a fresh build")
          .withHelp("`consort export DIR` saves the kept rows, so that the rest can be built anew")
          .exception();
    }
    if (chosen == OutputFormat.TABLE) {
      terminal().println("ok: the stored rows match a fresh build");
    }
    return Main.SUCCESS;
  }
}
