package dev.consort.project.browsing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.plan.Strategy;
import dev.consort.algebra.program.Relation;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.Version;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramBrowsingTest {
  @TempDir Path root;

  @Test
  void lineageAndDefinitionsReachThroughPoliciesViewsAndPeers() throws IOException {
    try (Project alice = open("alice", "source edge(a: int, b: int) by bob.\nshare edge.", "")) {
      alice.sync();
      alice.peers().publish();
    }
    String rules =
        """
        peer alice.
        source banned(a: int).
        relation path(a: int, b: int).
        reject path(9, _).
        path(0, 0). /* 😀 */ [direct] path(A, B) :- alice.edge(A, B).
        path(A, C) :- path(A, B), // onwards
            alice.edge(B, C), !banned(C).
        distrust path(A, _) from bob if A > 5.
        """;
    String views =
        "-- sizes\nDROP VIEW IF EXISTS Size;\nCREATE VIEW Size AS\n  SELECT ';', count(*) FROM path;"
            + "\nCOMMENT ON COLUMN size.count IS 'Of paths.';";
    try (Project carol = open("carol", rules, views)) {
      carol.peers().pull(Set.of(), WriteOptions.DEFAULT);
      try (Snapshot snapshot = carol.snapshot()) {
        Lineage lineage = new Lineage(snapshot.program());
        assertThat(snapshot.program().relations())
            .map(
                each ->
                    "%s %s %s %s %s"
                        .formatted(
                            each.name(),
                            lineage.owner(each),
                            lineage.reads(each).stream().map(Relation::name).toList(),
                            lineage.peers(each),
                            lineage.isRecursive(each)))
            .containsExactlyInAnyOrder(
                "alice.edge alice [] [alice, bob] false",
                "banned carol [] [carol] false",
                "path carol [alice.edge, banned] [alice, bob, carol] true",
                "size carol [path] [alice, bob, carol] false");
        assertThat(definition(snapshot, "path"))
            .containsExactly(
                "3 relation path(a: int, b: int).",
                "5 [direct] path(A, B) :- alice.edge(A, B).",
                "6 path(A, C) :- path(A, B), // onwards\n    alice.edge(B, C), !banned(C).",
                "8 distrust path(A, _) from bob if A > 5.",
                "4 reject path(9, _).",
                "5 path(0, 0).");
        assertThat(definition(snapshot, "size"))
            .containsExactly(
                "3 CREATE VIEW Size AS\n  SELECT ';', count(*) FROM path;",
                "5 COMMENT ON COLUMN size.count IS 'Of paths.';");
        assertThat(definition(snapshot, "alice.edge"))
            .singleElement()
            .asString()
            .contains("source edge(");
      }
    }
  }

  @Test
  void onlyMaintainingCanSaveTime() throws IOException {
    try (Project project =
        open("carol", "source s(n: int).\nrelation r(n: int).\nr(N) :- s(N).", "")) {
      project.sync();
      project.apply(Stream.of(Change.insert("s", 1)), WriteOptions.of(Strategy.RECOMPUTE));
      project.apply(Stream.of(Change.insert("s", 2)), WriteOptions.of(Strategy.INCREMENTAL));
      try (Snapshot snapshot = project.snapshot()) {
        List<Version> log = snapshot.log();
        assertThat(log.subList(0, 2)).map(each -> each.timing().savedMillis()).containsOnly(0L);
        assertThat(log.get(2).timing().recomputeMillis()).isPositive();
        assertThat(snapshot.latest()).contains(log.get(2));
      }
    }
  }

  private static List<String> definition(Snapshot snapshot, String name) {
    return snapshot.definitions().of(snapshot.relation(name)).stream()
        .map(each -> each.place().line() + " " + each.text())
        .toList();
  }

  private Project open(String name, String rules, String views) throws IOException {
    Path folder = Files.createDirectory(root.resolve(name));
    Files.writeString(
        folder.resolve("consort.toml"), "name = '" + name + "'\nexchange = '../exchange'");
    Files.writeString(folder.resolve("main.dl"), rules);
    Files.writeString(folder.resolve("views.sql"), views);
    return Project.open(folder, Settings.read(folder));
  }
}
