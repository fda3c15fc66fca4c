package dev.consort.project.peers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.project.Change;
import dev.consort.project.Decision;
import dev.consort.project.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two peers who copy each other's rows, so that every row comes to rest on both. */
class ClaimsTest {
  private static final String RULES =
      """
      peer %s. share seen. share known. share t.
      source seen(name: text, family: text).
      source known(family: text).
      relation t(name: text, family: text).
      t(N, F) :- seen(N, F).
      t(N, F) :- %<s.t(N, F), known(F).
      key t(name).
      """;

  @TempDir Path root;
  private Lab ann;
  private Lab ben;

  @BeforeEach
  void disagree() {
    ann = Lab.inMemory(root, "ann", RULES.formatted("ben"));
    ben = Lab.inMemory(root, "ben", RULES.formatted("ann"));
    for (Lab lab : List.of(ann, ben)) {
      lab.apply(Change.insert("known", "Cebidae"), Change.insert("known", "Aotidae"));
    }
    ann.apply(Change.insert("seen", "Aotus", "Aotidae"));
    ben.apply(Change.insert("seen", "Aotus", "Cebidae"));
    exchange();
  }

  @AfterEach
  void close() {
    ann.close();
    ben.close();
  }

  @Test
  void aPeerWhoCopiesARowBackIsNoClaimantOfIt() {
    assertThat(sides(ann)).containsExactly("Aotidae WON [ann]", "Cebidae LOST [ann, ben]");
    ben.edit(RULES.formatted("ann").replace(", known(F)", ""));
    ann.edit(RULES.formatted("ben").replace(", known(F)", ""));
    exchange();
    assertThat(sides(ann)).containsExactly("Aotidae WON [ann]", "Cebidae LOST [ben]");
    assertThat(sides(ben)).containsExactly("Cebidae WON [ben]", "Aotidae LOST [ann]");
    ann.project().decide(Decision.accept("t(\"Aotus\", \"Cebidae\")"));
    exchange();
    assertThat(sides(ann)).containsExactly("Cebidae ACCEPTED [ben]", "Aotidae LOST [ann]");
  }

  @Test
  void anAcceptedRowThatOnlyComesBackIsStale() {
    ann.project()
        .decide(
            Decision.accept("t(\"Aotsu\", \"Cebidae\")"),
            Decision.accept("t(\"Aotus\", \"Cebidae\")"));
    exchange();
    assertThat(ben.rows("t")).contains("[Aotsu, Cebidae]");
    assertThat(stale(ann)).containsExactly("t(\"Aotsu\", \"Cebidae\")");

    ben.apply(Change.delete("seen", "Aotus", "Cebidae"), Change.insert("seen", "Aotsu", "Cebidae"));
    exchange();
    assertThat(stale(ann)).containsExactly("t(\"Aotus\", \"Cebidae\")");
  }

  @Test
  void authorsTimesAndReasonsStayAtHome() throws IOException {
    Decision decision = Decision.accept("t(\"Aotus\", \"Cebidae\")");
    ann.project().decide(decision.by("SECRET author").because("SECRET reason"));
    assertThat(ann.publish().isNew()).isTrue();
    assertThat(Files.readAllLines(root.resolve("exchange/ann/000002/program.txt")))
        .contains("accept t(\"Aotus\", \"Cebidae\").")
        .noneMatch(line -> line.contains("SECRET"));
    ann.project().decide(decision.because("SECRET second thought"));
    assertThat(ann.publish().isNew()).isFalse();
  }

  private void exchange() {
    ann.publish();
    ben.publish();
    ann.pull();
    ben.pull();
  }

  private static List<String> sides(Lab lab) {
    List<String> sides = new ArrayList<>();
    try (Snapshot snapshot = lab.project().snapshot()) {
      snapshot.conflicts(
          conflict -> conflict.relation().name().equals("t"),
          0,
          10,
          conflict ->
              conflict
                  .sides()
                  .forEach(
                      side ->
                          sides.add(
                              side.row().get(1) + " " + side.standing() + " " + side.claimedBy())));
    }
    return sides;
  }

  private static List<String> stale(Lab lab) {
    List<String> rows = new ArrayList<>();
    try (Snapshot snapshot = lab.project().snapshot()) {
      snapshot.staleDecisions(decision -> rows.add(decision.row()));
    }
    return rows;
  }
}
