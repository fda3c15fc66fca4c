package dev.consort.algebra.functions;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RegexAgreementTest {
  private static final Expr TEXT = new Expr.Field(0, 0, Type.TEXT);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ab|a",
        "^(a|ab)$",
        "(Jan|January) \\d+",
        "(.*)-(.*)",
        "^(.*?)-(\\d+)(.*)$",
        "<(.*?)>",
        "^(.*?)\\s*$",
        "^\\s+|\\s+$",
        "(\\w+)=([^;]*);",
        "^(\\w+) ?(.*)?$",
        "([-+]?\\d*\\.?\\d+)([eE][-+]?\\d+)?",
        "(\\d{1,3}\\.){3}\\d{1,3}",
        "(?i)([a-z0-9._%+-]{1,64})@([[:alnum:].-]{1,255}\\.[a-z]{2,})",
        "^(?:https?://)?(?:www\\.)?([^/:?#]+)",
        "^(([^:/?#]+):)?(//([^/?#]*))?([^?#]*)(\\?([^#]*))?(#(.*))?",
        "\"((?:[^\"\\\\]|\\\\.)*)\"",
        "([]&^[]+)[[:punct:][:xdigit:]]}",
        "(.{1,100})(.{1,100})"
      })
  void everydayPatternsExtract(String pattern) {
    assertThatCode(() -> Functions.call("extract", TEXT, Expr.of(pattern)))
        .doesNotThrowAnyException();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          a|ab => "a|ab" is ambiguous on text such as "ab": put the longer alternative first
          (?i)A|ab => on text such as "ab"
          [α-ω]|βx => on text such as "βx"
          a?(ab)? => on text such as "ab"
          ^(a|ab)b?$ => on text such as "ab"
          (\\w+)=(.*?); => on text such as "a=;;"
          (a+)+ => on text such as "aa"
          (?:(a)|b)+ => only some rounds of a repetition fill a group
          (a*)* => repeats a part that can match nothing
          ((a{1,200}){1,200}) => too intricate
          """)
  void anAmbiguousOneOnlyTestsForAMatch(String pattern, String message) {
    assertThatThrownBy(() -> Functions.call("extract", TEXT, Expr.of(pattern)))
        .hasMessageContaining(message);
    assertThatCode(() -> Functions.call("matches", TEXT, Expr.of(pattern)))
        .doesNotThrowAnyException();
  }
}
