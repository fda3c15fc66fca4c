package dev.consort.project.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.plan.Strategy;
import dev.consort.algebra.program.Relation;
import dev.consort.project.Project;
import dev.consort.project.ProjectHistory;
import dev.consort.project.RelationReport;
import dev.consort.project.Report;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;

/**
 * A project that holds each write to what all writes promise: one that fails changes nothing, and
 * one that commits reports the true difference between the rows before and after it.
 */
public final class CheckedProject implements AutoCloseable {
  private final Path folder;
  private final Settings settings;
  private final List<Contents> versions = new ArrayList<>();
  private Project project;
  private Contents contents = new Contents(0, Map.of(), Map.of());
  private List<Relation> relations = List.of();
  private Map<String, List<String>> diff = Map.of();

  /** On the database at a URL, in a schema of its own, or embedded for the empty text. */
  public CheckedProject(Path folder, String database) {
    this.folder = folder;
    String schema = "test_" + UUID.randomUUID().toString().replace("-", "");
    settings = Settings.DEFAULT.with(database, database.isEmpty() ? null : schema);
    project = Project.open(folder, settings);
  }

  public Report write(Function<Project, Report> write) {
    Contents before = contents;
    Report report;
    diff = Map.of();
    try {
      report = write.apply(project);
    } catch (ConsortException refused) {
      assertThat(Contents.of(project)).as("after a failed write").isEqualTo(before);
      throw refused;
    }
    contents = Contents.of(project);
    assertThat(report.version()).isEqualTo(contents.version());
    if (contents.version() == before.version()) {
      assertThat(contents).as("under the same version").isEqualTo(before);
      return report;
    }
    assertThat(contents.version()).isEqualTo(before.version() + 1);
    diff = contents.diff();
    versions.add(contents);
    List<Relation> earlier = relations;
    relations = project.program().relations();
    Map<String, List<String>> expected = Contents.between(before.rows(), contents.rows());
    for (RelationReport entry : report.relations()) {
      String name = Relation.nodeOf(entry.name());
      assertThat(entry.rows()).as("rows of " + name).isEqualTo(rows(name).size());
      // A relation with other columns, or another spelling, may lose rows and gain their equals.
      if (shape(earlier, name).isEmpty() || shape(earlier, name).equals(shape(relations, name))) {
        List<String> lines = expected.getOrDefault(name, List.of());
        long inserted = lines.stream().filter(line -> line.startsWith("+")).count();
        assertThat(diff.getOrDefault(name, List.of())).as("diff of " + name).isEqualTo(lines);
        assertThat(List.of(entry.inserted(), entry.deleted()))
            .as("inserted and deleted in " + name)
            .containsExactly(inserted, lines.size() - inserted);
      }
    }
    return report;
  }

  private static List<String> shape(List<Relation> relations, String name) {
    return relations.stream()
        .filter(relation -> relation.node().equals(name))
        .map(relation -> relation.name() + relation.storedTypes() + relation.unknowns())
        .toList();
  }

  /** Asserts that a build from scratch gives the stored rows. */
  public void verify() {
    StringBuilder needed = new StringBuilder();
    boolean agrees = project.verify((relation, change) -> needed.append(change).append('\n'));
    assertThat(agrees).as("a rebuild differs by\n" + needed).isTrue();
  }

  /** Asserts that every version, derived again from the latest, is what it was. */
  public void verifyPast() {
    ProjectHistory history = project.history().reading(WriteOptions.of(Strategy.INCREMENTAL));
    for (Contents then : versions) {
      try (Snapshot snapshot = history.at(then.version())) {
        assertThat(Contents.rowsOf(snapshot))
            .as("at version " + then.version())
            .isEqualTo(then.rows());
        assertThat(snapshot.caveats()).isEmpty();
      }
    }
    if (!versions.isEmpty()) {
      history.eachChange(
          0,
          versions.size(),
          step -> {
            Contents then = versions.get((int) step.to().version() - 1);
            assertThat(Contents.netted(Contents.lines(step::diff)))
                .as("diff of version " + then.version())
                .isEqualTo(Contents.netted(then.diff()));
          });
    }
    assertThat(Contents.of(project)).as("after reading the past").isEqualTo(contents);
  }

  /** Whether a test has time to verify its past. {@code -Dpast=true} has all do so. */
  public boolean isQuick() {
    return settings.database().equals("memory") || Boolean.getBoolean("past");
  }

  public Snapshot snapshot() {
    return project.snapshot();
  }

  public void reopen() {
    project.close();
    project = Project.open(folder, settings);
    assertThat(Contents.of(project)).as("after opening again").isEqualTo(contents);
  }

  /** As last synced. */
  public List<Relation> relations() {
    return relations;
  }

  public Map<String, List<String>> rows() {
    return contents.rows();
  }

  public List<String> rows(String name) {
    assertThat(contents.rows()).containsKey(Relation.nodeOf(name));
    return contents.rows().get(Relation.nodeOf(name));
  }

  /** What the last write changed. */
  public Map<String, List<String>> diff() {
    return diff;
  }

  @Override
  public void close() {
    project.close();
  }
}
