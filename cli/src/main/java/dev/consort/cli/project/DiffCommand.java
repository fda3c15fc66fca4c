package dev.consort.cli.project;

import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.output.OutputFormat;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code consort diff}. */
@Command(
    description = {
      "Print the rows that the last version changed.",
      "They come as the lines that `apply` reads; --format table is easier on the eye."
    })
public final class DiffCommand extends ProjectCommand {
  @Parameters(arity = "0..1", paramLabel = "NAME", description = "Only this relation's.")
  @Nullable String name;

  @Mixin FormatOption format = new FormatOption();

  @Override
  protected int run(Project project, Progress progress) {
    try (Snapshot snapshot = synced(project);
        var printer = new DiffPrinter(terminal(), format.or(OutputFormat.JSON), progress)) {
      progress.now("sorting the changes");
      if (name == null) {
        snapshot.diff(printer);
      } else {
        snapshot.diff(name, printer);
      }
    }
    return Main.SUCCESS;
  }

  private static Snapshot synced(Project project) {
    // Before the first sync this is the error to give, and an empty diff would hide it.
    var unused = project.program();
    return project.snapshot();
  }
}
