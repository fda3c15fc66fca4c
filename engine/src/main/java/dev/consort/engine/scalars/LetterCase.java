package dev.consort.engine.scalars;

import dev.consort.algebra.evaluation.PortableRegex;
import dev.consort.algebra.evaluation.UnicodeTables;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Templates for {@code lower} and {@code upper} by Consort's own {@link UnicodeTables}. Looking
 * letters up in SQL is slow, so a text goes to the engine's own function if all its characters are
 * ones on which every Unicode of the last twenty years agrees.
 */
final class LetterCase {
  private static final String ASCII = "\\x01-\\x7F";

  /**
   * The most used Latin, Greek and Cyrillic letters; then scripts and symbols that have no case.
   */
  private static final String SETTLED =
      ASCII
          + ranges(
              0x80, 0x17F, 0x1A0, 0x1A1, 0x1AF, 0x1B0, 0x218, 0x21B, 0x300, 0x344, 0x386, 0x3CE,
              0x400, 0x4BF, 0x1E00, 0x1E95, 0x1EA0, 0x1EF9, 0x590, 0x109F, 0x2000, 0x2125, 0x2190,
              0x24B5, 0x2500, 0x2BFF, 0x3000, 0x9FFF, 0xAC00, 0xD7A3, 0xFE00, 0xFF20, 0x1F000,
              0x1FAFF);

  /** Within these, engines also agree on what is part of a word. */
  private static final String LATIN = ASCII + ranges(0xC0, 0x17F);

  private final ScalarSql sql;
  private final boolean knowsLetters;

  /**
   * @param knowsLetters whether the engine's functions map letters beyond ASCII, one for one
   */
  LetterCase(ScalarSql sql, boolean knowsLetters) {
    this.sql = sql;
    this.knowsLetters = knowsLetters;
  }

  /** A text in lower case, given the engine's own spelling of that. */
  String lower(String text, String own) {
    return unlessBeyond(SETTLED, text, own, translated(text, UnicodeTables.TO_LOWER));
  }

  String upper(String text, String own) {
    return unlessBeyond(SETTLED, text, own, translated(text, UnicodeTables.TO_UPPER));
  }

  /** {@code initcap} of {@code @0}, given the engine's own spelling and one over {@link #words}. */
  String capitalised(String own, String byWords) {
    return unlessBeyond(LATIN, "@0", own, byWords);
  }

  /** A pattern for the pieces in which the first character is a capital, and no other is. */
  String words() {
    return sql.quote(PortableRegex.of("[[:alnum:]]+.?|."));
  }

  private String unlessBeyond(String characters, String text, String own, String exact) {
    String others = sql.quote("[^" + (knowsLetters ? characters : ASCII) + "]");
    return "CASE WHEN %s THEN %s ELSE %s END".formatted(sql.matches(text, others), exact, own);
  }

  private static String translated(String text, UnicodeTables.CaseMap map) {
    return "translate(%s, '%s', '%s')".formatted(text, map.from(), map.to());
  }

  private static String ranges(int... ends) {
    return IntStream.range(0, ends.length)
        .mapToObj(at -> (at % 2 == 0 ? "" : "-") + Character.toString(ends[at]))
        .collect(Collectors.joining());
  }
}
