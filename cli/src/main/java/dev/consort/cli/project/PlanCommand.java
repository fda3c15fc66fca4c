package dev.consort.cli.project;

import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.output.OutputFormat;
import dev.consort.project.Plan;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.project.printing.ReportJson;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code consort plan}. */
@Command(
    description = {
      "Show what `sync` would do and why, changing nothing.",
      "With --sql or --rows it does the work and undoes it, so it takes as long as `sync`."
    })
public final class PlanCommand extends ProjectCommand {
  @Option(names = "--sql", description = "Add the statements.")
  boolean sql;

  @Option(names = "--rows", description = "Add the rows that would change.")
  boolean rows;

  @Mixin StrategyOption strategy = new StrategyOption();
  @Mixin KeptRowsOptions keptRows = new KeptRowsOptions();
  @Mixin FormatOption format = new FormatOption();

  @Override
  protected int run(Project project, Progress progress) {
    OutputFormat chosen = format.or(OutputFormat.TABLE);
    if (chosen != OutputFormat.TABLE && chosen != OutputFormat.JSON && (sql || !rows)) {
      throw misuse("a plan is printed as a table or as json; other formats are for --rows alone");
    }
    requireProgram();
    WriteOptions options = keptRows.addTo(strategy.options(progress));
    List<String> statements = new ArrayList<>();
    if (!sql && !rows) {
      print(project.plan(options), statements, chosen, progress);
      return Main.SUCCESS;
    }
    project.rehearse(
        options,
        sql ? statements::add : statement -> {},
        (plan, snapshot) -> {
          print(plan, statements, chosen, progress);
          if (rows) {
            if (chosen == OutputFormat.TABLE) {
              terminal().println("");
            }
            try (var printer = new DiffPrinter(terminal(), chosen, progress)) {
              snapshot.diff(printer);
            }
          }
        });
    return Main.SUCCESS;
  }

  private void print(Plan plan, List<String> statements, OutputFormat chosen, Progress progress) {
    progress.close();
    if (chosen == OutputFormat.JSON) {
      terminal().println(ReportJson.of(plan, statements));
    } else if (chosen == OutputFormat.TABLE) {
      PlanText.lines(plan, terminal().colours().out()).forEach(terminal()::printlnPainted);
      for (String statement : statements) {
        terminal().println("");
        terminal().println(statement + ";");
      }
    }
  }
}
