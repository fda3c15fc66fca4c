package dev.consort.cli.project;

import dev.consort.algebra.program.Relation;
import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.output.OutputFormat;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.ProjectHistory;
import dev.consort.project.Revision;
import dev.consort.project.Snapshot;
import dev.consort.project.VersionComparison;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code consort diff}. */
@Command(
    description = {
      "Print what the last version changed, or what differs between two.",
      "Rows come as the lines that `apply` reads; --format table is easier on the eye, and shows edited definitions too."
    })
public final class DiffCommand extends ProjectCommand {
  @Parameters(arity = "0..1", paramLabel = "NAME", description = "Only this relation's.")
  @Nullable String name;

  @Option(
      names = "--from",
      paramLabel = "VERSION",
      description = "A number, a tag or a time. Default: the version before --to.")
  @Nullable String from;

  @Option(names = "--to", paramLabel = "VERSION", description = "Likewise. Default: the latest.")
  @Nullable String to;

  @Option(
      names = "--definitions",
      description = "Print the edited definitions and decisions, and no rows.")
  boolean definitionsAlone;

  @Mixin FormatOption format = new FormatOption();

  @Override
  protected int run(Project project, Progress progress) {
    // Before the first sync this is the error to give, and an empty diff would hide it.
    var unused = project.program();
    ProjectHistory history = AtOption.history(project, progress);
    if (from == null && to == null && !definitionsAlone) {
      printLatest(project, progress);
      return Main.SUCCESS;
    }
    long end = history.version(Objects.requireNonNullElse(to, ProjectHistory.LATEST));
    String start = Objects.requireNonNullElse(from, String.valueOf(end - 1));
    if (definitionsAlone) {
      Revision revision = history.revision(start, String.valueOf(end));
      progress.close();
      new StatementsPrinter(revision, name).print(terminal(), format.or(OutputFormat.TABLE));
      return Main.SUCCESS;
    }
    try (VersionComparison comparison = history.between(start, String.valueOf(end))) {
      AtOption.note(comparison.caveats(), terminal(), progress);
      String only = name;
      print(
          comparison.revision(),
          only == null ? comparison::diff : rows -> comparison.diff(only, Long.MAX_VALUE, rows),
          progress);
    }
    return Main.SUCCESS;
  }

  /** Its rows are stored, so they need no history. */
  private void printLatest(Project project, Progress progress) {
    try (Snapshot snapshot = project.snapshot()) {
      String only = name;
      print(
          format.or(OutputFormat.JSON) == OutputFormat.TABLE ? snapshot.revision() : Revision.NONE,
          only == null ? snapshot::diff : rows -> snapshot.diff(only, rows),
          progress);
    }
  }

  private void print(
      Revision revision, Consumer<BiConsumer<Relation, Change>> rows, Progress progress) {
    OutputFormat chosen = format.or(OutputFormat.JSON);
    var statements = new StatementsPrinter(revision, name);
    if (!statements.isEmpty() && chosen == OutputFormat.TABLE) {
      progress.close();
      statements.print(terminal(), chosen);
      terminal().println("");
    } else if (!statements.isEmpty() && (from != null || to != null)) {
      AtOption.note(
          List.of("definitions or decisions differ too; --definitions shows them"),
          terminal(),
          progress);
    }
    try (var printer = new DiffPrinter(terminal(), chosen, progress)) {
      progress.now("sorting the changes");
      rows.accept(printer);
    }
  }
}
