package dev.consort.project.edits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Strategy;
import dev.consort.planner.provenance.StoreDerivations;
import dev.consort.project.Change;
import dev.consort.project.Plan;
import dev.consort.project.Project;
import dev.consort.project.RelationReport;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredProvenanceTest {
  private static final WriteOptions INCREMENTAL = WriteOptions.of(Strategy.INCREMENTAL);
  private static final String RULES =
      """
      source edge(from: int, to: int).
      source toll(node: int).
      relation far(from: int, to: int).
      relation path(from: int, to: int).
      far(A, C) :- edge(A, B), edge(B, C)%s.
      path(A, B) :- edge(A, B).
      path(A, C) :- path(A, B), edge(B, C).
      """;

  @TempDir Path folder;

  private Project open(String provenance, String more) throws IOException {
    Files.writeString(folder.resolve(Settings.FILE), "provenance = '" + provenance + "'");
    Files.writeString(folder.resolve("rules.dl"), RULES.formatted(more));
    return Project.open(folder, Settings.read(folder));
  }

  @BeforeEach
  void fill() throws IOException {
    try (Project project = open("on-demand", "")) {
      project.sync();
      project.apply(
          Change.insert("edge", 1L, 2L),
          Change.insert("edge", 2L, 4L),
          Change.insert("edge", 1L, 3L),
          Change.insert("edge", 3L, 4L),
          Change.insert("edge", 4L, 1L),
          Change.insert("toll", 2L));
    }
  }

  private static Plan.Entry entry(Plan plan, String name) {
    return plan.entries().stream()
        .filter(entry -> entry.outcome().name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void switchingItIsAnEditThatChangesNoRow() throws IOException {
    for (String provenance : List.of("stored", "on-demand")) {
      try (Project project = open(provenance, "")) {
        assertThat(entry(project.plan(INCREMENTAL), "far").explanation().searches())
            .anyMatch(line -> line.endsWith("everything cancels"));
        assertThat(project.sync(INCREMENTAL).relations())
            .contains(
                new RelationReport("far", Method.ADAPT, 5, 0, 0),
                new RelationReport("path", Method.ADAPT, 16, 0, 0));
        assertThat(StoreDerivations.isIn(project.program())).isEqualTo(provenance.equals("stored"));
        assertThat(project.verify((relation, change) -> {})).isTrue();
      }
    }
  }

  @Test
  void aDeletionLeavesTheRowsThatHaveAnotherDerivation() throws IOException {
    try (Project project = open("stored", "")) {
      project.sync();
      assertThat(project.apply(Stream.of(Change.delete("edge", 1L, 2L)), INCREMENTAL).relations())
          .contains(
              new RelationReport("far", Method.INCREMENTAL, 4, 0, 1),
              new RelationReport("path", Method.INCREMENTAL, 12, 0, 4));
      assertThat(project.verify((relation, change) -> {})).isTrue();
    }
  }

  @Test
  void aJoinOnAHiddenVariableReadsTheTableOfDerivations() throws IOException {
    try (Project project = open("stored", "")) {
      project.sync();
    }
    try (Project project = open("stored", ", !toll(B)")) {
      assertThat(entry(project.plan(INCREMENTAL), "far").explanation().rewriting())
          .isNotEmpty()
          .noneMatch(rule -> rule.contains("edge("));
      assertThat(project.sync(INCREMENTAL).relations())
          .contains(new RelationReport("far", Method.ADAPT, 5, 0, 0));
      assertThat(project.verify((relation, change) -> {})).isTrue();
    }
  }
}
