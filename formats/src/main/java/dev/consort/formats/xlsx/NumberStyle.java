package dev.consort.formats.xlsx;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What a number's format says about its meaning. A workbook stores a date as a count of days, and a
 * postcode without its leading zeros.
 *
 * @param width the least number of digits
 */
record NumberStyle(Meaning meaning, int width) {
  enum Meaning {
    NUMBER,
    DATE,
    TIME,
    DURATION
  }

  static final NumberStyle PLAIN = new NumberStyle(Meaning.NUMBER, 0);

  /** A spreadsheet keeps this many digits; the rest of a formula's result is binary noise. */
  private static final MathContext KEPT_DIGITS = new MathContext(15);

  private static final double FIRST_ROUNDED = 1e15;
  private static final int MAX_FORMAT_LENGTH = 255;
  private static final double FIRST_DAY_OF_YEAR_10000 = 2_958_466;
  private static final double MILLISECONDS_A_DAY = 86_400_000;

  /** The count from 1900 includes 29 February of that year, a day that there never was. */
  private static final int FIRST_OF_MARCH_1900 = 61;

  private static final Pattern ELAPSED = Pattern.compile("\\[(h+|m+|s+)]");
  private static final Pattern DECORATION =
      Pattern.compile("\"[^\"]*\"|\\[[^]]*]|[\\\\_*].|(?<=s)[.,]0+|general|standard");

  /** A format that workbooks give by its number alone. */
  static NumberStyle builtIn(int id) {
    if (id == 46 || id == 79) {
      return new NumberStyle(Meaning.DURATION, 0);
    }
    if ((id >= 18 && id <= 21) || Set.of(32, 33, 45, 47, 75, 76, 78, 80).contains(id)) {
      return new NumberStyle(Meaning.TIME, 0);
    }
    boolean isEastAsian = (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
    boolean isThai = id >= 71 && id <= 81;
    return (id >= 14 && id <= 22) || isEastAsian || isThai
        ? new NumberStyle(Meaning.DATE, 0)
        : PLAIN;
  }

  static NumberStyle of(String format) {
    String whole =
        format.substring(0, Math.min(format.length(), MAX_FORMAT_LENGTH)).toLowerCase(Locale.ROOT);
    // Later sections are for negative numbers, zero and text.
    String bare = DECORATION.matcher(whole).replaceAll("").split(";", -1)[0];
    if (holdsAny(bare, "0#?")) {
      return bare.length() > 1 && bare.matches("0+")
          ? new NumberStyle(Meaning.NUMBER, bare.length())
          : PLAIN;
    }
    if (ELAPSED.matcher(whole).find()) {
      return new NumberStyle(Meaning.DURATION, 0);
    }
    if (holdsAny(bare, "hs") && !holdsAny(bare, "yd")) {
      return new NumberStyle(Meaning.TIME, 0);
    }
    return holdsAny(bare, "ymd") ? new NumberStyle(Meaning.DATE, 0) : PLAIN;
  }

  Cell cell(BigDecimal number, boolean isCalculated, boolean countsFrom1904) {
    double days = number.doubleValue();
    if (meaning == Meaning.NUMBER || days < 0 || days >= FIRST_DAY_OF_YEAR_10000) {
      return numberCell(number, isCalculated);
    }
    var elapsed = Duration.ofMillis(Math.round(days * MILLISECONDS_A_DAY));
    String time = DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.MIDNIGHT.plus(elapsed));
    if (meaning == Meaning.DURATION || (meaning == Meaning.TIME && days <= 1)) {
      return Cell.text((elapsed.toHours() < 10 ? "0" : "") + elapsed.toHours() + time.substring(2));
    }
    LocalDate dayZero =
        countsFrom1904
            ? LocalDate.of(1904, 1, 1)
            : LocalDate.of(1899, 12, days < FIRST_OF_MARCH_1900 ? 31 : 30);
    return Cell.text(spell(dayZero.atStartOfDay().plus(elapsed)));
  }

  private static String spell(LocalDateTime moment) {
    return moment.toLocalTime().equals(LocalTime.MIDNIGHT)
        ? moment.toLocalDate().toString()
        : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment);
  }

  private Cell numberCell(BigDecimal number, boolean isCalculated) {
    double value = number.doubleValue();
    if (Double.isInfinite(value) || (Math.abs(value) >= FIRST_ROUNDED && number.scale() < 0)) {
      // Its last digits are lost, which only a float may overlook.
      return Cell.text(number.toString());
    }
    // Workbooks store 1.1 as 1.1000000000000001.
    BigDecimal exact = number.scale() == 0 ? number : BigDecimal.valueOf(value);
    String digits =
        (isCalculated ? exact.round(KEPT_DIGITS) : exact).stripTrailingZeros().toPlainString();
    return width > 0 && digits.chars().allMatch(Character::isDigit)
        ? Cell.text("0".repeat(Math.max(0, width - digits.length())) + digits)
        : new Cell(Cell.Kind.LITERAL, digits);
  }

  private static boolean holdsAny(String text, String characters) {
    return text.chars().anyMatch(character -> characters.indexOf(character) >= 0);
  }
}
