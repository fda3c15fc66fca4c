package dev.consort.cli.project;

import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.output.JsonLiteral;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.Version;
import dev.consort.project.printing.ReportJson;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code consort log}. */
@Command(description = "List the versions, oldest first.")
public final class LogCommand extends ProjectCommand {
  @Mixin FormatOption format = new FormatOption();

  @Override
  protected int run(Project project, Progress progress) {
    List<Version> log;
    try (Snapshot snapshot = project.snapshot()) {
      log = snapshot.log();
    }
    progress.close();
    OutputFormat chosen = format.or(OutputFormat.TABLE);
    try (RowWriter out =
        terminal().rows(chosen, List.of("version", "time", "command", "relations"))) {
      for (Version version : log) {
        Object relations =
            chosen == OutputFormat.JSON
                ? new JsonLiteral(ReportJson.of(version.relations()))
                : version.relations().stream()
                    .map(relation -> relation.name() + " " + Reports.change(relation))
                    .collect(Collectors.joining(", "));
        out.write(List.of(version.number(), version.time(), version.command(), relations));
      }
    }
    return Main.SUCCESS;
  }
}
