package dev.consort.cli.project;

import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.project.Project;
import dev.consort.project.pool.CachedResult;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code consort cache}. */
@Command(description = "List or clear the results that queries have kept.")
public final class CacheCommand extends ProjectCommand {
  private static final List<String> COLUMNS =
      List.of("result", "kind", "relations", "rows", "bytes", "cost_ms", "uses", "behind", "query");

  enum Action {
    LIST,
    CLEAR
  }

  @Parameters(arity = "0..1", paramLabel = "ACTION", description = "list (the default) or clear.")
  Action action = Action.LIST;

  @Mixin FormatOption format = new FormatOption();

  @Override
  protected int run(Project project, Progress progress) {
    if (action == Action.CLEAR) {
      project.clearCache();
      return Main.SUCCESS;
    }
    List<CachedResult> results = project.cache();
    progress.close();
    try (RowWriter out = terminal().rows(format.or(OutputFormat.TABLE), COLUMNS)) {
      for (CachedResult result : results) {
        out.write(
            List.of(
                result.id(),
                result.kind(),
                String.join(", ", result.relations()),
                result.rows(),
                result.bytes(),
                result.millis(),
                result.uses(),
                result.behind(),
                result.query()));
      }
    }
    return Main.SUCCESS;
  }
}
