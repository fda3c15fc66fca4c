package dev.consort.project.sources.cells;

import dev.consort.formats.Printable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Respells numbers as Java reads them: {@code 1.234,5} and {@code 1,234.5} both become {@code
 * 1234.5}. A number is tried with a decimal point and with a decimal comma, and is ambiguous if
 * both give a value. Only {@code 1.234} is then let through, as long as nothing else in the file
 * has a decimal comma.
 */
final class Numerals {
  private static final int MAX_LENGTH = 1100;
  private static final String HELP =
      "set the option `decimal` to \".\" or \",\", whichever comes before the fraction";

  private final @Nullable Character mark;
  private @Nullable String doubtfulPoint;
  private @Nullable String decimalComma;

  /** Compiled on first use, which a clean file never comes to. */
  private static final class Spellings {
    static final Pattern POINT = with("\\.", ",");
    static final Pattern COMMA = with(",", ".");

    private static Pattern with(String mark, String grouping) {
      String grouped =
          "[1-9]\\d{0,2}(?<gap>[%s '\u2019\u00a0\u2009\u202f])(?:\\d{2,3}\\k<gap>)*\\d{3}"
              .formatted(grouping);
      return Pattern.compile(
          "(?<sign>[-+\u2212]?)(?=%s?\\d)(?<whole>\\d*|%s)(?:%s(?<fraction>\\d*))?(?<power>[eE][-+]?\\d{1,3})?"
              .formatted(mark, grouped, mark));
    }
  }

  Numerals(@Nullable Character mark) {
    this.mark = mark;
  }

  static boolean isDigit(char character) {
    return character >= '0' && character <= '9';
  }

  String plain(String text, String expected, boolean literal) {
    if (text.length() > MAX_LENGTH) {
      throw new Misfit("is too long to be " + expected, "");
    }
    boolean commaDeclared = !literal && mark != null && mark == ',';
    if (!commaDeclared && isClean(text)) {
      if (!literal && mark == null && mayBeGrouped(text)) {
        doubtfulPoint = text;
        requireOneMark();
      }
      return text;
    }
    String plain =
        literal || mark != null
            ? respell(commaDeclared ? Spellings.COMMA : Spellings.POINT, text)
            : eitherWay(text);
    if (plain == null) {
      String rule = mark == null || literal ? "" : " with `decimal` set to \"" + mark + "\"";
      throw new Misfit(
              "is not " + expected + rule, "write the number alone, or declare the column as text")
          .unlessMissing(text);
    }
    return plain;
  }

  /** In a column of whole numbers, {@code 1.000} is as likely a thousand as one. */
  void requireUngroupedPoint(String text) {
    if (mark == null && isClean(text) && mayBeGrouped(text)) {
      throw ambiguous(text, text.replace(".", ""));
    }
  }

  private @Nullable String eitherWay(String text) {
    String byPoint = respell(Spellings.POINT, text);
    String byComma = respell(Spellings.COMMA, text);
    if (byPoint == null && byComma != null) {
      decimalComma = text;
      requireOneMark();
      return byComma;
    }
    if (byPoint != null && byComma != null && !byPoint.equals(byComma)) {
      if (text.indexOf(',') >= 0) {
        throw ambiguous(byPoint, byComma);
      }
      doubtfulPoint = text;
      requireOneMark();
    }
    return byPoint;
  }

  private void requireOneMark() {
    if (doubtfulPoint != null && decimalComma != null) {
      throw Misfit.needingOption(
          "leaves the decimal mark in doubt: this file has both %s and %s"
              .formatted(Printable.excerpt(doubtfulPoint), Printable.excerpt(decimalComma)),
          HELP);
    }
  }

  private static Misfit ambiguous(String first, String second) {
    return Misfit.needingOption("is ambiguous: it could be " + first + " or " + second, HELP);
  }

  private static @Nullable String respell(Pattern spelling, String text) {
    Matcher parts = spelling.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    var plain = new StringBuilder(parts.group("sign").replace('\u2212', '-'));
    parts.group("whole").chars().filter(c -> isDigit((char) c)).forEach(plain::appendCodePoint);
    if (parts.group("fraction") != null) {
      plain.append('.').append(parts.group("fraction"));
    }
    return parts.group("power") == null ? plain.toString() : plain + parts.group("power");
  }

  /** Digits, perhaps after a minus and around one point. */
  private static boolean isClean(String text) {
    int digits = 0;
    int points = 0;
    for (int i = text.charAt(0) == '-' ? 1 : 0; i < text.length(); i++) {
      if (isDigit(text.charAt(i))) {
        digits++;
      } else if (text.charAt(i) != '.' || points++ > 0) {
        return false;
      }
    }
    return digits > 0;
  }

  private static boolean mayBeGrouped(String clean) {
    int start = clean.charAt(0) == '-' ? 1 : 0;
    int point = clean.length() - 4;
    return point > start
        && point <= start + 3
        && clean.charAt(point) == '.'
        && clean.charAt(start) != '0';
  }
}
