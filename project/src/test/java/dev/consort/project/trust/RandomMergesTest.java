package dev.consort.project.trust;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Strategy;
import dev.consort.project.Change;
import dev.consort.project.Decision;
import dev.consort.project.DecisionReport;
import dev.consort.project.Project;
import dev.consort.project.RelationReport;
import dev.consort.project.Report;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.provenance.Absence;
import dev.consort.project.provenance.Explanation;
import dev.consort.project.provenance.Provenance;
import dev.consort.project.provenance.semirings.Amount;
import dev.consort.project.provenance.semirings.Measure;
import dev.consort.project.random.Seeds;
import dev.consort.project.scripts.CheckedProject;
import dev.consort.project.sync.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Random rows with blanks under one key or two, against {@link MergeModel} after every write. */
class RandomMergesTest {
  private static final WriteOptions INCREMENTAL = WriteOptions.of(Strategy.INCREMENTAL);
  private static final List<List<List<Integer>>> KEYS =
      List.of(
          List.of(List.of(0)),
          List.of(List.of(0)),
          List.of(List.of(0), List.of(1)),
          List.of(List.of(0), List.of(1, 3)),
          List.of(List.of(0), List.of(2)));

  @TestFactory
  Stream<DynamicTest> agreeWithTheDefinitions(@TempDir Path scratch) {
    return Seeds.tests(KEYS.size(), scratch, (seed, folder) -> new Run(seed, folder).run("memory"));
  }

  private static final class Run {
    private final Random random;
    private final Path folder;
    private final MergeModel model = new MergeModel();
    private final List<String> story = new ArrayList<>();
    private CheckedProject project;

    Run(long seed, Path folder) {
      this.random = new Random(seed * 104_729 + 3);
      this.folder = folder;
      model.keys.addAll(KEYS.get((int) (seed % KEYS.size())));
      model.isOnCycle = seed % KEYS.size() == 1;
    }

    void run(String database) throws IOException {
      try (CheckedProject opened = new CheckedProject(folder, database)) {
        project = opened;
        sync();
        changeData(14);
        for (int step = 0; step < 8; step++) {
          switch (step % 4) {
            case 1 -> decide();
            case 3 -> sync();
            default -> changeData(3);
          }
        }
        project.verify();
      }
    }

    private void sync() throws IOException {
      model.preferred.clear();
      model.preferred.addAll(MergeModel.PEERS);
      Collections.shuffle(model.preferred, random);
      model.preferred.subList(random.nextInt(3), 3).clear();
      Files.writeString(folder.resolve("rules.dl"), model.program());
      write(model.program(), each -> each.sync(INCREMENTAL));
    }

    private void changeData(int size) {
      List<Change> changes = new ArrayList<>();
      for (int index = 0; index < size; index++) {
        boolean deletes = size < 5 && random.nextBoolean();
        MergeModel.Given row =
            deletes ? model.data.remove(random.nextInt(model.data.size())) : invent();
        if (!deletes) {
          model.data.add(row);
        }
        changes.add(new Change(row.source(), deletes ? -1 : 1, row.row(), Place.NOWHERE));
      }
      Report report = write(changes.toString(), each -> each.apply(changes.stream(), INCREMENTAL));
      assertThat(report.relations())
          .extracting(RelationReport::strategy)
          .doesNotContain(Method.RECOMPUTE, Method.ADAPT);
    }

    /**
     * Most values follow from the key, so that most groups agree. Some rows come from two peers.
     */
    private MergeModel.Given invent() {
      String source = pick(List.of("a", "a", "b", "c", MergeModel.GUESSES));
      if (!model.data.isEmpty() && random.nextInt(5) == 0) {
        return new MergeModel.Given(source, pick(model.data).row());
      }
      long key = random.nextInt(4);
      List<Object> row = new ArrayList<>();
      for (int column = 0; column < MergeModel.COLUMNS.size(); column++) {
        boolean isBlank = random.nextInt(column == 0 ? 12 : 2) == 0;
        row.add(isBlank ? null : (Object) (random.nextInt(12) == 0 ? random.nextInt(4) : key));
      }
      return new MergeModel.Given(source, row);
    }

    /** Mostly on a merged row. */
    private void decide() {
      Set<List<Object>> rows =
          model.made.isEmpty() || random.nextInt(4) == 0
              ? model.candidates.keySet()
              : model.made.keySet();
      List<Object> row =
          pick(rows.stream().sorted(Comparator.comparing(Object::toString)).toList());
      boolean accepts = random.nextInt(3) == 0;
      model.rejected.removeIf(row::equals);
      model.accepted.removeIf(
          other ->
              other.equals(row)
                  || (accepts
                      && model.keys.stream().anyMatch(key -> model.share(row, other, key))));
      (accepts ? model.accepted : model.rejected).add(row);
      Decision decision =
          accepts ? Decision.accept(fact("r", row)) : Decision.reject(fact("r", row));
      write(
          decision.toString(),
          each -> {
            DecisionReport decided = each.curator().decide(List.of(decision), INCREMENTAL);
            assertThat(decided.stale()).as(this::story).isEmpty();
            return decided.report();
          });
    }

    private Report write(String what, Function<Project, Report> write) {
      story.add(what);
      Report report = project.write(write);
      model.evaluate();
      assertThat(project.rows("r"))
          .as(this::story)
          .containsExactlyInAnyOrderElementsOf(facts("r", model.present.keySet().stream()));
      assertThat(project.rows("wary"))
          .as(this::story)
          .containsExactlyInAnyOrderElementsOf(facts("wary", model.trusted()));
      assertThat(report.openConflicts()).as(this::story).isEqualTo(model.openConflicts);
      if (story.size() % 4 == 2) {
        try (Snapshot snapshot = project.snapshot()) {
          assertThat(snapshot.conflicts(conflict -> true, 0, 0, conflict -> {}))
              .as(this::story)
              .isEqualTo(model.conflicts);
          model.made.keySet().stream()
              .sorted(Comparator.comparing(Object::toString))
              .limit(2)
              .forEach(row -> checkExplanations(snapshot.provenance(), row));
        }
      }
      return report;
    }

    private void checkExplanations(Provenance provenance, List<Object> row) {
      Set<List<Object>> parts = model.made.get(row);
      for (String part : facts("r", parts.stream())) {
        assertThat(provenance.whyNot(part).obstacles())
            .as(this::story)
            .anyMatch(each -> each.cause() == Absence.Cause.MERGED);
      }
      if (model.rejected.contains(row)) {
        assertThat(provenance.whyNot(fact("r", row)).obstacles())
            .anyMatch(each -> each.cause() == Absence.Cause.REJECTED);
        return;
      }
      Explanation proof = provenance.why(fact("r", row));
      Explanation.Derivation merge = proof.entries().get(0).derivations().get(0);
      assertThat(merge.kind()).as(this::story).isEqualTo(Explanation.Kind.MERGE);
      assertThat(merge.premises())
          .map(
              premise ->
                  proof.entries().get(premise).fact().row().stream()
                      .map(Values::literal)
                      .collect(Collectors.joining(", ", "r(", ")")))
          .as(this::story)
          .containsExactlyInAnyOrderElementsOf(facts("r", parts.stream()));
      Amount trees =
          model.isOnCycle
              ? Amount.INFINITE
              : Amount.of(
                  parts.stream()
                      .mapToLong(part -> model.copies.get(part))
                      .reduce(1, Math::multiplyExact));
      assertThat(provenance.measure(fact("r", row), Measure.COUNT, List.of()))
          .as(this::story)
          .isEqualTo(trees);
      List<Amount> annotated = new ArrayList<>();
      provenance.annotate(
          "r",
          Measure.COUNT,
          List.of(),
          (values, count) -> {
            if (values.equals(proof.entries().get(0).fact().row())) {
              annotated.add(count);
            }
          });
      assertThat(annotated).as(this::story).containsExactly(trees);
    }

    private static List<String> facts(String name, Stream<List<Object>> rows) {
      return rows.map(row -> fact(name, row)).toList();
    }

    private static String fact(String name, List<Object> row) {
      return row.stream().map(String::valueOf).collect(Collectors.joining(", ", name + "(", ")"));
    }

    private String story() {
      return String.join("\n\n", story);
    }

    private <T> T pick(List<T> choices) {
      return choices.get(random.nextInt(choices.size()));
    }
  }
}
