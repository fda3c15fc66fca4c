package dev.consort.project.random;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Strategy;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.RelationReport;
import dev.consort.project.Report;
import dev.consort.project.WriteOptions;
import dev.consort.project.random.Model.Relation;
import dev.consort.project.random.Model.Rule;
import dev.consort.project.scripts.CheckedProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One random program under random changes and edits, compared with the naive evaluator after each.
 * A failure prints the history as a script.
 */
final class History {
  private static final int STEPS = 12;

  private final RandomValues random;
  private final ProgramMaker programs;
  private final Path folder;
  private final CheckedProject project;
  private final StringBuilder script = new StringBuilder();
  private Map<String, List<List<Object>>> sources = new TreeMap<>();
  private Model model;

  private History(
      long seed, Path folder, CheckedProject project, Function<RandomValues, ProgramMaker> maker) {
    this.folder = folder;
    this.project = project;
    random = new RandomValues(seed);
    programs = maker.apply(random);
    programs.sources().forEach(source -> sources.put(source.name(), List.of()));
  }

  static void run(long seed, Path folder, String database) {
    run(seed, folder, database, random -> {});
  }

  static void run(long seed, Path folder, String database, Consumer<RandomValues> features) {
    ofPrograms(
        seed,
        folder,
        database,
        random -> {
          features.accept(random);
          return new RandomPrograms(random);
        });
  }

  static void ofPrograms(
      long seed, Path folder, String database, Function<RandomValues, ProgramMaker> maker) {
    try (CheckedProject project = new CheckedProject(folder, database)) {
      History history = new History(seed, folder, project, maker);
      try {
        history.unfold();
        if ((project.isQuick() && seed % 3 == 0) || seed == 1) {
          project.verifyPast();
        }
      } catch (AssertionError | IOException | RuntimeException failure) {
        throw new AssertionError(
            "seed " + seed + ": " + failure.getMessage() + "\n" + history.script, failure);
      }
    }
  }

  private void unfold() throws IOException {
    while (model == null) {
      sync(programs.program());
    }
    for (int step = 0; step < STEPS; step++) {
      if (step > 1 && random.percent(programs.editPercent())) {
        sync(programs.edit(model));
      } else {
        // What a recomputation stores must serve the maintenance that follows it.
        change(random.percent(8) ? Strategy.RECOMPUTE : Strategy.INCREMENTAL);
      }
    }
    project.verify();
  }

  private void sync(Model edited) throws IOException {
    Files.writeString(folder.resolve("rules.dl"), edited.toString());
    script.append("> write rules.dl\n").append(edited).append("> sync\n");
    Optional<Report> report =
        compare(edited, sources, open -> open.sync(WriteOptions.of(Strategy.INCREMENTAL)));
    // An edit also reaches all that the equalities on its way change.
    if (report.isPresent() && model != null && !model.hasEqualities() && !edited.hasEqualities()) {
      Set<String> reached = reachedByEdit(model, edited);
      assertThat(report.get().relations())
          .filteredOn(relation -> !reached.contains(relation.name()))
          .allMatch(relation -> relation.strategy() == Method.UNCHANGED, "left alone");
    }
    model = report.isPresent() ? edited : model;
  }

  private void change(Strategy strategy) {
    Map<String, List<List<Object>>> next = new TreeMap<>();
    sources.forEach((name, rows) -> next.put(name, new ArrayList<>(rows)));
    boolean isSparse = sources.values().stream().mapToInt(List::size).sum() < 10;
    int deletePercent = isSparse ? 0 : random.pick(List.of(0, 50, 50, 100));
    List<Change> changes = new ArrayList<>();
    script
        .append(strategy == Strategy.INCREMENTAL ? "" : "># by recomputing\n")
        .append("> change\n");
    for (int count = isSparse ? 14 : random.pick(List.of(1, 2, 4, 8)); count > 0; count--) {
      Relation source = programs.sources().get(random.pick(List.of(0, 0, 1, 2)));
      List<List<Object>> rows = next.get(source.name());
      boolean deletes = !rows.isEmpty() && random.percent(deletePercent);
      List<Object> row = deletes ? random.pick(rows) : random.row(source.columns());
      if (deletes) {
        rows.remove(row);
      } else {
        rows.add(row);
      }
      changes.add(new Change(source.name(), deletes ? -1 : 1, row, Place.NOWHERE));
      String values = row.stream().map(Model::spell).collect(Collectors.joining(", "));
      script.append(deletes ? "- " : "+ ").append(source.name() + "(" + values + ")\n");
    }
    Optional<Report> report =
        compare(model, next, open -> open.apply(changes.stream(), WriteOptions.of(strategy)));
    if (report.isPresent()) {
      sources = next;
      if (strategy == Strategy.INCREMENTAL) {
        report.get().relations().forEach(this::assertMaintained);
      }
    }
  }

  private void assertMaintained(RelationReport relation) {
    if (!sources.containsKey(relation.name())) {
      boolean changed = relation.inserted() + relation.deleted() > 0;
      assertThat(relation.strategy())
          .as("the strategy of " + relation.name())
          .isIn(Method.INCREMENTAL, changed ? Method.INCREMENTAL : Method.UNCHANGED);
    }
  }

  /** The write's report, or nothing if it failed as it should. */
  private Optional<Report> compare(
      Model program, Map<String, List<List<Object>>> rows, Function<Project, Report> write) {
    Optional<Map<String, List<String>>> expected = programs.expected(program, rows);
    if (expected.isEmpty()) {
      script.append("> fails\n");
      assertThatThrownBy(() -> project.write(write))
          .isInstanceOfSatisfying(
              ConsortException.class,
              refused ->
                  assertThat(refused.problems())
                      .map(Problem::category)
                      .containsOnly(Problem.Category.EVALUATION));
      return Optional.empty();
    }
    Report report = project.write(write);
    expected.get().forEach((name, facts) -> assertThat(project.rows(name)).isEqualTo(facts));
    programs.check(project);
    return Optional.of(report);
  }

  /** The heads of the rules that came or went, and all that reads them. */
  private static Set<String> reachedByEdit(Model before, Model after) {
    List<Rule> rules = Stream.concat(before.rules().stream(), after.rules().stream()).toList();
    Set<String> reached = new HashSet<>();
    for (int known = -1; known < reached.size(); ) {
      known = reached.size();
      for (Rule rule : rules) {
        if (before.rules().contains(rule) != after.rules().contains(rule)
            || Model.reads(rule.body(), reached)) {
          rule.heads().forEach(head -> reached.add(head.relation().name()));
        }
      }
    }
    return reached;
  }
}
