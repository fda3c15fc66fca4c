package dev.consort.project.provenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.program.Program;
import dev.consort.project.Facts;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import dev.consort.project.provenance.printing.AbsenceText;
import dev.consort.project.provenance.printing.ExplanationTree;
import dev.consort.project.provenance.printing.FormulaText;
import dev.consort.project.provenance.semirings.Measure;
import dev.consort.project.provenance.semirings.Model;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;

/** A synced project, and what it says of its rows as the commands would print it. */
final class Explained implements AutoCloseable {
  private final Project project;
  private final Snapshot snapshot;
  final Provenance provenance;

  Explained(Path folder, String database, String rules, String views, String... rows)
      throws IOException {
    Files.createDirectories(folder);
    Files.writeString(folder.resolve("r.dl"), rules);
    if (!views.isEmpty()) {
      Files.writeString(folder.resolve("v.sql"), views);
    }
    String schema = "test_" + UUID.randomUUID().toString().replace("-", "");
    project =
        Project.open(
            folder, Settings.read(folder).with(database, database.isEmpty() ? null : schema));
    project.sync();
    Program program = project.program();
    project.apply(
        Arrays.stream(rows).map(row -> Facts.insertion(program, row)), WriteOptions.DEFAULT);
    snapshot = project.snapshot();
    provenance = snapshot.provenance();
  }

  Set<String> nodes() {
    return snapshot.program().nodes().keySet();
  }

  String why(String fact) {
    return text(lines -> ExplanationTree.print(provenance.why(fact), Long.MAX_VALUE, lines));
  }

  String whyNot(String fact) {
    return text(lines -> AbsenceText.print(provenance.whyNot(fact), lines));
  }

  String formula(String fact, Model model) {
    return text(lines -> FormulaText.print(provenance.formula(fact, model), Long.MAX_VALUE, lines));
  }

  /** By the database, which must agree with the walk from each row. */
  Map<String, String> annotated(String name, Measure measure, String... weights) {
    Map<String, String> values = new TreeMap<>();
    provenance.annotate(
        name,
        measure,
        List.of(weights),
        (row, value) -> values.put(new Fact(name, row).toString(), value.toString()));
    values.entrySet().stream()
        .limit(4)
        .forEach(
            each ->
                assertThat(provenance.measure(each.getKey(), measure, List.of(weights)))
                    .as(measure + " of " + each.getKey())
                    .hasToString(each.getValue()));
    return values;
  }

  static String text(Consumer<Consumer<String>> print) {
    StringBuilder text = new StringBuilder();
    print.accept(line -> text.append(line).append('\n'));
    return text.toString();
  }

  @Override
  public void close() {
    snapshot.close();
    project.close();
  }
}
