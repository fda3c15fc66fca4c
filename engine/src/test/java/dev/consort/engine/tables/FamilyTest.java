package dev.consort.engine.tables;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class FamilyTest {
  @Test
  void statementTriggersAreLeftOutOnReleasesWhoseTransitionTablesMissMerges() {
    assertThat(List.of(140_001, 150_016, 160_012, 170_008, 180_002, 190_000))
        .allMatch(FamilyTest::logsByStatement);
    assertThat(List.of(150_000, 150_015, 160_011, 170_007, 180_001))
        .noneMatch(FamilyTest::logsByStatement);
  }

  private static boolean logsByStatement(int serverVersion) {
    var table = new Family.Member("1", "orders", "r", false, true, true, "", "");
    return new Family("1", "", serverVersion, List.of(table)).logsByStatement();
  }
}
