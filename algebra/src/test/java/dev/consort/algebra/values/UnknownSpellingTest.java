package dev.consort.algebra.values;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnknownSpellingTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      guess.1()                          | ?guess()
      alice.guess.2(3,null,2026-01-31)   | ?alice.guess.2(3, null, 2026-01-31)
      guess.1("a,\\"?b(\\" .1(",1.5)     | ?guess("a,\\"?b(\\" .1(", 1.5)
      again.1(?12:guess.1("🐒"),7)       | ?again(?guess("🐒"), 7)
      again.1(?3:guess.1(1))             | unknown("again.1(?3:guess.1(1))")
      my own                             | unknown("my own")
      guess(1)                           | unknown("guess(1)")
      """)
  void goesBothWays(String name, String readable) {
    String exact =
        "r(\"?x(1)\", unknown(" + TextDomain.INSTANCE.literal(name) + "), date(\"2026-01-31\"))";
    String shown = "r(\"?x(1)\", " + readable + ", date(\"2026-01-31\"))";
    assertThat(UnknownSpelling.of(name)).isEqualTo(readable);
    assertThat(UnknownSpelling.readable(exact)).isEqualTo(shown);
    assertThat(UnknownSpelling.exact(shown)).isEqualTo(exact);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "r(?guess(1",
        "r(?)",
        "r(\"unknown(\\\"g.1(1)\\\")\")",
        "r(unknown(\"g.1(\\\"\\n\\\")\"))"
      })
  void leavesOtherTextAlone(String text) {
    assertThat(UnknownSpelling.exact(text)).isEqualTo(text);
    assertThat(UnknownSpelling.readable(text)).isEqualTo(text);
  }
}
