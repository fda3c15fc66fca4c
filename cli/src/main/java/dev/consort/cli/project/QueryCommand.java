package dev.consort.cli.project;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.project.Answer;
import dev.consort.project.Project;
import dev.consort.project.pool.Stage;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code consort query}. */
@Command(description = "Print the answer to one SQL query, reusing views and earlier answers.")
public final class QueryCommand extends ProjectCommand {
  @Parameters(paramLabel = "SQL", description = "A SELECT over sources, relations and views.")
  String sql = "";

  @Option(names = "--explain", description = "Print what the answer was made from, not its rows.")
  boolean explain;

  @Mixin FormatOption format = new FormatOption();

  @Mixin AtOption at = new AtOption();

  @Override
  protected int run(Project project, Progress progress) {
    errors().quote(Answer.FILE, sql);
    progress.now("answering");
    try (Answer answer = at.query(sql, project, terminal(), progress)) {
      progress.close();
      if (explain) {
        explain(answer.stages());
        return Main.SUCCESS;
      }
      List<String> columns = answer.columns().stream().map(Column::name).toList();
      List<Type> types = answer.columns().stream().map(Column::type).toList();
      try (RowWriter out = terminal().rows(format.or(OutputFormat.TABLE), columns, types)) {
        answer.rows(out::write);
      }
      StatusNotes.warn(answer.stalled(), terminal());
    }
    return Main.SUCCESS;
  }

  private void explain(List<Stage> stages) {
    List<String> columns = List.of("result", "kind", "way", "from", "rows");
    try (RowWriter out = terminal().rows(format.or(OutputFormat.TABLE), columns)) {
      for (Stage stage : stages) {
        String from = String.join(", ", stage.reads());
        out.write(List.of(stage.id(), stage.kind(), stage.way().toString(), from, stage.rows()));
      }
    }
  }
}
