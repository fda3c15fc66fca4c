package dev.consort.cli.project;

import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code consort export}. */
@Command(
    description = {
      "Save the rows of every kept source, for `apply` to read back.",
      "It writes DIR/SOURCE.jsonl, replacing an earlier export but no other file."
    })
public final class ExportCommand extends ProjectCommand {
  @Parameters(paramLabel = "DIR")
  Path directory = Path.of("");

  @Override
  protected int run(Project project, Progress progress) throws IOException {
    Map<Path, Long> saved;
    try (Snapshot snapshot = project.snapshot();
        var export = new Export(folder(), directory)) {
      Program program = snapshot.program();
      for (Relation source : program.relations()) {
        if (program.feed(source) instanceof SourceFeed.Kept) {
          export.include(source);
        }
      }
      progress.now("exporting");
      snapshot.export(export::write);
      saved = export.commit();
    }
    progress.close();
    saved.forEach((file, rows) -> terminal().println(file + ": " + Reports.count(rows, "row")));
    if (saved.isEmpty()) {
      terminal().println("nothing to export: the project has no kept source");
    }
    return Main.SUCCESS;
  }
}
