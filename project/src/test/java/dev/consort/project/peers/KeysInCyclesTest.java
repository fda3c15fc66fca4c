package dev.consort.project.peers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.project.Change;
import dev.consort.project.Conflict;
import dev.consort.project.Snapshot;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Peers who copy each other's rows into relations with keys. */
class KeysInCyclesTest {
  private static final String TAXA =
      """
      source old(n: text, f: text) by linnaeus. source new(n: text, f: text) by wilson.
      source other(n: text, f: text) by gray.
      relation taxon(n: text, f: text). key taxon(n).
      taxon(N, F) :- old(N, F). taxon(N, F) :- new(N, F). taxon(N, F) :- other(N, F).
      accept taxon("Pan", "Hominidae"). prefer wilson.
      share old. share new. share other. share taxon.
      """;
  private static final String COPY =
      "peer %s. relation list(n: text, f: text). list(N, F) :- %<s.%s(N, F). share list.";

  /** The peer whom it copies, and then the providers, the preferred one first. */
  private static final String POLITE =
      """
      peer %1$s. source s(n: text, f: text) by %3$s. source unused(n: text) by %2$s.
      relation t(n: text, f: text). key t(n). prefer %1$s > %2$s > %3$s.
      t(N, F) :- s(N, F). t(N, F) :- %1$s.t(N, F). share s. share t.
      """;

  @TempDir Path root;

  @Test
  void peersWhoEachKnowAPartAllGetTheWholeRow() {
    String rules =
        """
      peer %s. share seen. share t.
      source seen(name: text, family: text, grams: int).
      relation t(name: text, family: text, grams: int).
      t(N, F, G) :- seen(N, F, G); %<s.t(N, F, G).
      key t(name).
      """;
    try (Lab ann = Lab.inMemory(root, "ann", rules.formatted("ben"));
        Lab ben = Lab.inMemory(root, "ben", rules.formatted("ann"))) {
      ann.apply(Change.insert("seen", "Indri", "Indriidae", null)).publish();
      ben.apply(Change.insert("seen", "Indri", null, 9000L)).publish();
      for (Lab lab : List.of(ann, ben)) {
        assertThat(lab.pull().openConflicts()).isZero();
        assertThat(lab.rows("t")).containsExactly("[Indri, Indriidae, 9000]");
      }
      assertThat(ann.rows("ben.t")).isEqualTo(ben.rows("t"));

      ben.apply(Change.delete("seen", "Indri", null, 9000L)).publish();
      ann.pull();
      assertThat(ann.rows("t")).containsExactly("[Indri, Indriidae, null]");
    }
  }

  @Test
  void copyingRowsBackUndoesNoDecisionOrPreference() {
    try (Lab alice = Lab.inMemory(root, "alice", TAXA);
        Lab bob = Lab.inMemory(root, "bob", COPY.formatted("alice", "taxon"));
        Lab carol = Lab.inMemory(root, "carol", COPY.formatted("bob", "list"))) {
      alice.apply(
          Change.insert("old", "Pan", "Pongidae"),
          Change.insert("old", "Indri", "Lemuridae"),
          Change.insert("new", "Indri", "Indriidae"),
          Change.insert("old", "Aotus", "Cebidae"),
          Change.insert("other", "Aotus", "Aotidae"));
      alice.edit(TAXA + "peer bob. taxon(N, F) :- bob.list(N, F).");
      for (String key : List.of("", " key list(n).")) {
        bob.edit(COPY.formatted("alice", "taxon") + key);
        exchange(alice, bob, carol);
        assertThat(
                List.of(
                    alice.rows("taxon"),
                    alice.rows("bob.list"),
                    bob.rows("list"),
                    bob.rows("alice.taxon"),
                    carol.rows("list"),
                    carol.rows("alice.taxon")))
            .containsOnly(List.of("[Indri, Indriidae]", "[Pan, Hominidae]"));
        carol.assertProofsHoldOnlyPresentRows("list");
        assertThat(open(alice))
            .containsExactlyInAnyOrder(
                "taxon Aotus [TIED, TIED]", "alice.taxon Aotus [TIED, TIED]");
        assertThat(open(bob)).containsExactly("alice.taxon Aotus [TIED, TIED]");
      }
    }
  }

  @Test
  void peersWhoEachPreferTheOtherDecideNothing() {
    String hers = POLITE.formatted("bob", "of_bob", "of_alice");
    try (Lab alice = Lab.inMemory(root, "alice", hers);
        Lab bob = Lab.inMemory(root, "bob", POLITE.formatted("alice", "of_alice", "of_bob"))) {
      alice.apply(Change.insert("s", "Pan", "Hominidae"), Change.insert("s", "Homo", "Hominidae"));
      bob.apply(Change.insert("s", "Pan", "Pongidae"));
      exchange(alice, bob);
      for (Lab lab : List.of(alice, bob)) {
        assertThat(List.of(lab.rows("t"), alice.rows("bob.t"), bob.rows("alice.t")))
            .containsOnly(List.of("[Homo, Hominidae]"));
        assertThat(open(lab)).contains("t Pan [UNDECIDED, UNDECIDED]");
      }
      try (Snapshot snapshot = alice.project().snapshot()) {
        assertThat(snapshot.openConflicts()).isEqualTo(1);
        assertThat(snapshot.provenance().whyNot("t(\"Pan\", \"Hominidae\")").obstacles())
            .singleElement()
            .asString()
            .contains("is undecided in a cycle, against t(\"Pan\", \"Pongidae\")");
      }

      alice.edit(hers + "accept t(\"Pan\", \"Hominidae\").");
      exchange(alice, bob);
      for (Lab lab : List.of(alice, bob)) {
        assertThat(lab.rows("t")).containsExactly("[Homo, Hominidae]", "[Pan, Hominidae]");
        assertThat(open(lab)).isEmpty();
      }
    }
  }

  @Test
  void aPreferenceForOneRelationHidesTheProjectsAbroadToo() {
    try (Lab alice = Lab.inMemory(root, "alice", TAXA);
        Lab bob = Lab.inMemory(root, "bob", COPY.formatted("alice", "taxon"))) {
      alice.apply(
          Change.insert("old", "Indri", "Lemuridae"), Change.insert("new", "Indri", "Indriidae"));
      alice.edit(TAXA + "prefer linnaeus for taxon.");
      exchange(alice, bob);
      assertThat(List.of(alice.rows("taxon"), bob.rows("list")))
          .containsOnly(List.of("[Indri, Lemuridae]", "[Pan, Hominidae]"));

      alice.edit(TAXA + "source private(n: text) by owen. prefer owen for taxon.");
      assertThat(alice.publish().toString()).doesNotContain("owen");
      bob.pull();
      assertThat(List.of(alice.rows("taxon"), bob.rows("list")))
          .containsOnly(List.of("[Pan, Hominidae]"));
    }
  }

  private static void exchange(Lab... labs) {
    Stream.of(labs).forEach(Lab::publish);
    Stream.of(labs).forEach(Lab::pull);
  }

  private static List<String> open(Lab lab) {
    List<Conflict> conflicts = new ArrayList<>();
    try (Snapshot snapshot = lab.project().snapshot()) {
      snapshot.conflicts(conflicts::add);
    }
    return conflicts.stream()
        .filter(Conflict::isOpen)
        .map(
            each ->
                each.relation().name()
                    + " "
                    + each.key().get("n")
                    + " "
                    + each.sides().stream().map(Conflict.Side::standing).toList())
        .toList();
  }
}
