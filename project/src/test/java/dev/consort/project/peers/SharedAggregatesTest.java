package dev.consort.project.peers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.project.Change;
import dev.consort.project.Snapshot;
import dev.consort.project.provenance.Absence;
import dev.consort.project.provenance.Provenance;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A rule with an aggregate is published, derived and explained as any other is. */
class SharedAggregatesTest {
  @Test
  void aPeerExplainsARowByItsGroup(@TempDir Path root) {
    String sizes =
        """
        source taxon(s: text, f: text). relation size(f: text, n: int).
        [sizes] size(F, count(S)) :- taxon(S, F). share taxon. share size.
        """;
    try (Lab alice = Lab.inMemory(root, "alice", sizes);
        Lab bob = Lab.inMemory(root, "bob", "peer alice.")) {
      alice
          .apply(Change.insert("taxon", "Pan", "apes"), Change.insert("taxon", "Homo", "apes"))
          .publish();
      bob.pull();
      assertThat(bob.rows("alice.size")).containsExactly("[apes, 2]");
      try (Snapshot snapshot = bob.project().snapshot()) {
        Provenance provenance = snapshot.provenance();
        var proof = provenance.why("alice.size(_, 2)").entries();
        assertThat(proof.get(0).derivations().get(0).rule()).isEqualTo("alice.sizes");
        assertThat(proof)
            .map(entry -> entry.fact().row().get(0))
            .containsExactly("apes", "Homo", "Pan");
        assertThat(provenance.whyNot("alice.size(\"apes\", 3)").misses().get(0).lacks())
            .extracting(Absence.Lack::need)
            .containsExactly(Absence.Need.RESULT);
      }
    }
  }
}
