package dev.consort.cli.project;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.algebra.program.Relation;
import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.printing.OutputRows;
import dev.consort.project.provenance.semirings.Amount;
import dev.consort.project.provenance.semirings.Measure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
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

  @Option(
      names = "--annotate",
      paramLabel = "KIND",
      description = "Add each row's count, cost, confidence or clearance, as `why --as` gives it.")
  @Nullable Measure measure;

  @Mixin WeightOption weights = new WeightOption();

  @Mixin FormatOption format = new FormatOption();

  @Mixin AtOption at = new AtOption();

  @Override
  protected int run(Project project, Progress progress) {
    if (measure == null && !weights.columns.isEmpty()) {
      throw misuse("--weight needs --annotate");
    }
    try (Snapshot snapshot = at.snapshot(project, terminal(), progress)) {
      Relation relation = snapshot.relation(name);
      progress.now((measure == null ? "sorting " : "annotating ") + relation.name());
      List<Type> types = relation.columns().stream().map(Column::type).toList();
      try (RowWriter out =
          terminal().rows(format.or(OutputFormat.TABLE), columns(relation), types)) {
        Consumer<List<@Nullable Object>> print =
            row -> {
              progress.close();
              if (!certain || !OutputRows.holdsUnknown(row)) {
                out.write(OutputRows.printable(row));
              }
            };
        if (measure == null) {
          snapshot.rows(name, print);
        } else {
          snapshot
              .provenance()
              .annotate(
                  name, measure, weights.columns, (row, value) -> print.accept(with(row, value)));
        }
        progress.close();
      }
      StatusNotes.warn(snapshot.stalledUnder(name), terminal());
    }
    return Main.SUCCESS;
  }

  /** The added column is named after its measure, and never as one of the relation's own. */
  private List<String> columns(Relation relation) {
    List<String> columns = new ArrayList<>(OutputRows.columns(relation));
    if (measure != null) {
      String added = measure.toString();
      while (columns.stream().anyMatch(added::equalsIgnoreCase)) {
        added += "_";
      }
      columns.add(added);
    }
    return columns;
  }

  private static List<@Nullable Object> with(List<@Nullable Object> row, Amount value) {
    List<@Nullable Object> longer = new ArrayList<>(row);
    longer.add(value.printable());
    return longer;
  }
}
