package dev.consort.formats;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.jspecify.annotations.Nullable;

/** Spells a spreadsheet's cell as text: its value, with dates in ISO form. */
final class XlsxCells {
  /** A spreadsheet shows this many digits; the rest of a formula's result is binary noise. */
  private static final MathContext SHOWN_DIGITS = new MathContext(15);

  private static final double FIRST_DAY_OF_YEAR_10000 = 2_958_466;
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");
  private static final Pattern DECORATION = Pattern.compile("\"[^\"]*\"|\\[[^]]*]|[\\\\_*].");

  private XlsxCells() {}

  static @Nullable String text(@Nullable Cell cell) {
    if (cell == null || cell.getText().isEmpty()) {
      return null;
    }
    if (!(cell.getValue() instanceof BigDecimal number)) {
      return ESCAPE
          .matcher(cell.getText())
          .replaceAll(
              code ->
                  Matcher.quoteReplacement(
                      Character.toString(Integer.parseInt(code.group(1), 16))));
    }
    String format = format(cell);
    if (isDate(cell, number, format)) {
      LocalDateTime moment = cell.asDate();
      if (number.compareTo(BigDecimal.ONE) < 0 && !format.contains("y") && !format.contains("d")) {
        return DateTimeFormatter.ISO_LOCAL_TIME.format(moment);
      }
      return moment.toLocalTime().equals(LocalTime.MIDNIGHT)
          ? moment.toLocalDate().toString()
          : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment);
    }
    String digits = digits(number, cell.getFormula() != null);
    return isPadded(format) && digits.chars().allMatch(Character::isDigit)
        ? "0".repeat(Math.max(0, format.length() - digits.length())) + digits
        : digits;
  }

  static boolean isLiteral(@Nullable Cell cell) {
    if (cell != null && cell.getValue() instanceof BigDecimal number) {
      String format = format(cell);
      return !isDate(cell, number, format) && !isPadded(format);
    }
    return cell != null && cell.getValue() instanceof Boolean;
  }

  static boolean isBlank(@Nullable Cell cell) {
    return cell == null
        || (cell.getText().isBlank() && (cell.getFormula() == null || cell.getRawValue() != null));
  }

  /** Workbooks store 1.1 as 1.1000000000000001. */
  private static String digits(BigDecimal number, boolean computed) {
    double value = number.doubleValue();
    if (Double.isInfinite(value)) {
      return number.toString();
    }
    BigDecimal exact = number.scale() == 0 ? number : BigDecimal.valueOf(value);
    return (computed ? exact.round(SHOWN_DIGITS) : exact).stripTrailingZeros().toPlainString();
  }

  private static String format(Cell cell) {
    String format = Objects.requireNonNullElse(cell.getDataFormatString(), "");
    return DECORATION.matcher(format).replaceAll("").toLowerCase(Locale.ROOT);
  }

  /** A date is a number of days with a date's format. Some built-in ones have only an id. */
  private static boolean isDate(Cell cell, BigDecimal number, String format) {
    int id = Objects.requireNonNullElse(cell.getDataFormatId(), 0);
    boolean builtIn = format.isEmpty() && ((id >= 27 && id <= 36) || (id >= 50 && id <= 58));
    return (builtIn || format.chars().anyMatch(letter -> "ymdhs".indexOf(letter) >= 0))
        && number.signum() >= 0
        && number.doubleValue() < FIRST_DAY_OF_YEAR_10000;
  }

  /** Postcodes and the like are numbers with a format that supplies their leading zeros. */
  private static boolean isPadded(String format) {
    return format.length() > 1 && format.chars().allMatch(letter -> letter == '0');
  }
}
