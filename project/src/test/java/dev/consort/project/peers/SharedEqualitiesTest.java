package dev.consort.project.peers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.project.Change;
import dev.consort.project.Conflict;
import dev.consort.project.Decision;
import dev.consort.project.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Equalities change only their writer's relations, and travel with those that are shared. */
class SharedEqualitiesTest {
  private static final String TAXA =
      """
      source seen(s: text).
      source listed(s: text, f: text).
      relation taxon(s: text, f: text).
      [guess] exists F: taxon(S, F) :- seen(S).
      share seen. share taxon.
      """;
  private static final String ONE = "[one] F = G :- taxon(S, F), listed(S, G).\n";

  @TempDir Path root;

  @Test
  void aPeerDerivesTheMergedRowsUnderTheSameDecisions() {
    try (Lab alice = Lab.inMemory(root, "alice", TAXA + ONE + "share listed.");
        Lab bob = Lab.inMemory(root, "bob", "peer alice.")) {
      alice.apply(
          Change.insert("seen", "Pan"),
          Change.insert("listed", "Pan", "apes"),
          Change.insert("listed", "Pan", "cats"));
      alice.publish();
      bob.pull();
      try (Snapshot snapshot = bob.project().snapshot()) {
        List<Conflict> conflicts = new ArrayList<>();
        snapshot.conflicts(conflicts::add);
        assertThat(conflicts).map(each -> each.relation().name()).containsExactly("alice.one");
        assertThat(snapshot.openConflicts()).isZero();
      }
      alice.project().decide(Decision.reject("one(_, \"cats\")"));
      alice.publish();
      bob.pull();
      assertThat(bob.rows("alice.taxon"))
          .containsExactly("[Pan, apes]")
          .isEqualTo(alice.rows("taxon"));
    }
  }

  @Test
  void aReaderMergesAPeersUnknownsInItsOwnRelationsAlone() {
    String reading =
        """
        peer alice.
        source mine(s: text, f: text).
        relation copy(s: text, f: text).
        relation lacking(f: text).
        copy(S, F) :- alice.taxon(S, F).
        lacking(F) :- mine(_, F), !alice.taxon(_, F).
        [one] F = G :- alice.taxon(S, F), mine(S, G).
        """;
    try (Lab alice = Lab.inMemory(root, "alice", TAXA);
        Lab bob = Lab.inMemory(root, "bob", reading)) {
      alice.apply(Change.insert("seen", "Pan")).publish();
      bob.apply(Change.insert("mine", "Pan", "apes"), Change.insert("mine", "Felis", "cats"))
          .pull();
      assertThat(bob.rows("copy")).containsExactly("[Pan, apes]");
      assertThat(bob.rows("lacking")).containsExactly("[cats]");
      assertThat(bob.rows("alice.taxon")).singleElement().asString().contains("alice.guess.1");
      try (Snapshot snapshot = bob.project().snapshot()) {
        assertThat(snapshot.provenance().why("copy(_, _)").entries())
            .map(entry -> entry.fact().relation())
            .contains("alice.taxon", "one", "mine", "alice.seen");
      }
    }
  }

  @Test
  void peersWhoCopyEachOtherBothMerge() {
    String mutual =
        TAXA
            + """
        share listed. peer %1$s. key taxon(s).
        taxon(S, F) :- listed(S, F); %1$s.taxon(S, F).
        [one] F = G :- taxon(S, F), taxon(S, G).
        """;
    try (Lab alice = Lab.inMemory(root, "alice", mutual.formatted("bob"));
        Lab bob = Lab.inMemory(root, "bob", mutual.formatted("alice"))) {
      alice.apply(Change.insert("seen", "Pan"), Change.insert("listed", "Felis", "cats")).publish();
      bob.apply(Change.insert("seen", "Felis"), Change.insert("listed", "Pan", "apes")).publish();
      alice.pull();
      bob.pull();
      assertThat(alice.rows("taxon"))
          .containsExactly("[Felis, cats]", "[Pan, apes]")
          .isEqualTo(bob.rows("taxon"));
    }
  }

  @Test
  void anEqualityOnASharedRelationReadsOnlyWhatIsShared() {
    try (Lab alice = Lab.inMemory(root, "alice", TAXA)) {
      assertThatThrownBy(() -> alice.edit(TAXA + ONE))
          .hasMessageContaining(
              "the equality `one` changes the shared relation `taxon`, and reads `listed`");
    }
  }

  @Test
  void anEqualityOnPrivateRelationsStaysAtHome() throws IOException {
    String rules = TAXA.replace("share taxon", "share rows taxon") + ONE;
    try (Lab alice = Lab.inMemory(root, "alice", rules);
        Lab bob = Lab.inMemory(root, "bob", "peer alice.")) {
      alice.apply(Change.insert("seen", "Pan"), Change.insert("listed", "Pan", "apes")).publish();
      bob.pull();
      assertThat(bob.rows("alice.taxon")).containsExactly("[Pan, apes]");
      assertThat(Files.readString(root.resolve("exchange/alice/000001/program.txt")))
          .doesNotContain("one", "listed");
    }
  }
}
