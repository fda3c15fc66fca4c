package dev.consort.project.trust;

import static dev.consort.project.trust.CycleModel.PEERS;
import static dev.consort.project.trust.CycleModel.RELATIONS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Strategy;
import dev.consort.project.Change;
import dev.consort.project.Conflict;
import dev.consort.project.Project;
import dev.consort.project.RelationReport;
import dev.consort.project.Report;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.provenance.Absence;
import dev.consort.project.provenance.Explanation;
import dev.consort.project.random.Seeds;
import dev.consort.project.scripts.CheckedProject;
import dev.consort.project.trust.CycleModel.Row;
import dev.consort.project.trust.CycleModel.Rule;
import dev.consort.project.trust.CycleModel.Shape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Random cycles through keys, against {@link CycleModel} after every change and edit. */
public class RandomCyclesTest {
  private static final WriteOptions INCREMENTAL = WriteOptions.of(Strategy.INCREMENTAL);
  private static final int VALUES = 5;

  protected String database() {
    return "";
  }

  protected int seeds() {
    return 1;
  }

  @TestFactory
  Stream<DynamicTest> haveTheirWellFoundedModels(@TempDir Path scratch) {
    return Seeds.tests(seeds(), scratch, (seed, folder) -> new Run(seed, folder).run(database()));
  }

  private static final class Run {
    private final Random random;
    private final Path folder;
    private final boolean hasUnknowns;
    private final CycleModel model = new CycleModel();
    private final List<String> story = new ArrayList<>();
    private CheckedProject project;
    private int rules;

    Run(long seed, Path folder) {
      this.random = new Random(seed * 15_485_863 + 5);
      this.folder = folder;
      this.hasUnknowns = seed % 2 == 1;
    }

    void run(String database) throws IOException {
      for (String head : RELATIONS) {
        String other = RELATIONS.get(1 - RELATIONS.indexOf(head));
        addRule(Shape.LOAD, head, other);
        addRule(
            pick(List.of(Shape.COPY, Shape.COPY, Shape.STEP, Shape.FILL, Shape.UNLESS)),
            head,
            other);
      }
      addRule(hasUnknowns ? Shape.GUESS : Shape.LOAD, "p", "q");
      addRecursiveRule();
      chooseKeys();
      try (CheckedProject opened = new CheckedProject(folder, database)) {
        project = opened;
        sync();
        changeData(9);
        for (int step = 0; step < 8; step++) {
          if (step % 3 == 1) {
            edit();
            sync();
          } else {
            changeData(2);
          }
        }
        project.verify();
        checkExplanations();
      }
    }

    private void addRule(Shape shape, String head, String read) {
      model.rules.add(new Rule(++rules, shape, head, read, pick(PEERS)));
    }

    private void addRecursiveRule() {
      addRule(
          pick(List.of(Shape.COPY, Shape.FILL, Shape.STEP, Shape.JOIN, Shape.UNLESS)),
          pick(RELATIONS),
          pick(RELATIONS));
    }

    private void chooseKeys() {
      model.accepted.clear();
      model.keys.put("p", pick(List.of(List.of(0), List.of(0), List.of(0, 1))));
      model.keys.put("q", pick(List.of(List.of(), List.of(0), List.of(0), List.of(1))));
    }

    private void edit() {
      Row row =
          pick(Stream.concat(model.keptOut().stream(), Stream.of(new Row("p", pair()))).toList());
      switch (random.nextInt(7)) {
        case 0 -> chooseKeys();
        case 1 -> Collections.shuffle(model.preferred, random);
        case 2 -> addRecursiveRule();
        case 3 -> {
          model.rules.subList(5, model.rules.size()).clear();
          changeRule();
        }
        case 4 -> {
          model.accepted.remove(row);
          model.rejected.add(row);
        }
        default -> {
          model.rejected.remove(row);
          model.accepted.removeIf(other -> other.relation().equals(row.relation()));
          model.accepted.add(row);
        }
      }
    }

    /** Swaps a copy for one under a negation, or the reverse, so that most derivations cancel. */
    private void changeRule() {
      model.rules.replaceAll(
          old ->
              old.shape() == Shape.COPY || old.shape() == Shape.UNLESS
                  ? new Rule(
                      old.number(),
                      old.shape() == Shape.COPY ? Shape.UNLESS : Shape.COPY,
                      old.head(),
                      old.read(),
                      old.source())
                  : old);
    }

    private void changeData(int size) {
      List<Change> changes = new ArrayList<>();
      for (int index = 0; index < size; index++) {
        boolean deletes = size < 5 && !model.data.isEmpty() && random.nextBoolean();
        Row row =
            deletes
                ? model.data.remove(random.nextInt(model.data.size()))
                : new Row(pick(PEERS), pair());
        if (!deletes) {
          model.data.add(row);
        }
        changes.add(
            new Change(row.relation(), deletes ? -1 : 1, List.copyOf(row.pair()), Place.NOWHERE));
      }
      Report report = write(changes.toString(), each -> each.apply(changes.stream(), INCREMENTAL));
      assertThat(report.relations())
          .extracting(RelationReport::strategy)
          .doesNotContain(Method.RECOMPUTE, Method.ADAPT);
    }

    private void sync() throws IOException {
      Files.writeString(folder.resolve("rules.dl"), model.program());
      write(model.program(), each -> each.sync(INCREMENTAL));
    }

    private Report write(String what, Function<Project, Report> write) {
      story.add(what);
      Report report = project.write(write);
      model.evaluate();
      assertThat(RELATIONS.stream().flatMap(name -> project.rows(name).stream()))
          .as(this::story)
          .containsExactlyInAnyOrderElementsOf(
              model.present().stream().map(Row::toString).toList());
      assertThat(report.openConflicts()).as(this::story).isEqualTo(model.openConflicts());
      return report;
    }

    private void checkExplanations() {
      try (Snapshot snapshot = project.snapshot()) {
        List<Conflict> conflicts = new ArrayList<>();
        snapshot.conflicts(conflicts::add);
        assertThat(conflicts.stream().filter(Conflict::isOpen).count())
            .as(this::story)
            .isEqualTo(model.openConflicts());
        List<String> premises = model.premises().stream().map(Row::toString).toList();
        for (String name : RELATIONS) {
          if (!project.rows(name).isEmpty()) {
            Explanation all = snapshot.provenance().whyAll(name + "(_, _)");
            assertThat(all.entries())
                .as(this::story)
                .allMatch(entry -> !entry.derivations().isEmpty());
            assertThat(
                    all.entries().stream()
                        .map(Explanation.Entry::fact)
                        .filter(fact -> RELATIONS.contains(fact.relation()))
                        .map(Object::toString))
                .as(this::story)
                .isSubsetOf(premises);
          }
        }
        for (Row row : model.keptOut().stream().limit(3).toList()) {
          Absence absence = snapshot.provenance().whyNot(row.toString());
          assertThat(absence.misses())
              .as(() -> story() + "\n\n" + row)
              .allMatch(miss -> miss.lacks().size() + absence.obstacles().size() > 0);
        }
      }
    }

    private String story() {
      return String.join("\n\n", story);
    }

    private List<Long> pair() {
      return List.of(
          (long) random.nextInt(VALUES), (long) random.nextInt(hasUnknowns ? 3 : VALUES));
    }

    private <T> T pick(List<T> choices) {
      return choices.get(random.nextInt(choices.size()));
    }
  }
}
