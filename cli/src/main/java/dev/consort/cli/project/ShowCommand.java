package dev.consort.cli.project;

import dev.consort.algebra.program.Relation;
import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code consort show}. */
@Command(description = "Print the rows of a source, relation or view, in order.")
public final class ShowCommand extends ProjectCommand {
  @Parameters(paramLabel = "NAME")
  String name = "";

  @Option(names = "--certain", description = "Leave out the rows that hold an unknown.")
  boolean certain;

  @Mixin FormatOption format = new FormatOption();

  @Override
  protected int run(Project project, Progress progress) {
    try (Snapshot snapshot = project.snapshot()) {
      Relation relation = snapshot.relation(name);
      progress.now("sorting " + relation.name());
      try (RowWriter out = terminal().rows(format.or(OutputFormat.TABLE), Rows.columns(relation))) {
        snapshot.rows(
            name,
            row -> {
              progress.close();
              if (!certain || !Rows.holdsUnknown(row)) {
                out.write(Rows.printable(row));
              }
            });
        progress.close();
      }
    }
    return Main.SUCCESS;
  }
}
