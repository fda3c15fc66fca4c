package dev.consort.algebra.errors;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SpellingTest {
  private static final List<String> NAMES = List.of("edge", "Ancestor", "rb", "ra", "x");

  @Test
  void findsSlipsWhateverTheCase() {
    assertThat(Spelling.didYouMean("egde", NAMES)).isEqualTo("did you mean `edge`?");
    assertThat(Spelling.closest("ANCSTORS", NAMES)).contains("Ancestor");
    assertThat(Spelling.closest("X", NAMES)).contains("x");
  }

  @Test
  void tiesGoByTheAlphabet() {
    assertThat(Spelling.closest("rc", NAMES)).contains("ra");
  }

  @Test
  void suggestsNothingFarOff() {
    assertThat(Spelling.didYouMean("node", NAMES)).isEmpty();
    assertThat(Spelling.closest("y", NAMES)).isEmpty();
  }
}
