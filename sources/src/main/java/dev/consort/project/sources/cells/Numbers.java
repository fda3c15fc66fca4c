package dev.consort.project.sources.cells;

import dev.consort.algebra.Type;
import java.math.BigDecimal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads the numbers of one file, and never rounds an int or a decimal. */
final class Numbers {
  private static final int SAFE_DIGITS = 18;

  private final Numerals numerals;

  Numbers(@Nullable Character decimalMark) {
    numerals = new Numerals(decimalMark);
  }

  String plain(String text, boolean literal) {
    return numerals.plain(text, "a number", literal);
  }

  Long toInt(String text, boolean literal) {
    int start = text.charAt(0) == '-' ? 1 : 0;
    if (text.length() > start && text.length() - start <= SAFE_DIGITS) {
      long value = 0;
      int i = start;
      for (; i < text.length() && Numerals.isDigit(text.charAt(i)); i++) {
        value = value * 10 + (text.charAt(i) - '0');
      }
      if (i == text.length()) {
        return start == 0 ? value : -value;
      }
    }
    if (!literal) {
      numerals.requireUngroupedPoint(text);
    }
    BigDecimal number = exact(text, "an int", literal);
    if (number.stripTrailingZeros().scale() > 0) {
      throw new Misfit("is not a whole number", "declare the column as float or decimal");
    }
    try {
      return number.longValueExact();
    } catch (ArithmeticException overflow) {
      throw new Misfit(
          "does not fit the 64 bits of an int", "declare the column as decimal(38,0) or text");
    }
  }

  Double toFloat(String text, boolean literal) {
    Double named = Numerals.isDigit(text.charAt(text.length() - 1)) ? null : named(text);
    if (named != null) {
      return named;
    }
    String plain = numerals.plain(text, "a float", literal);
    double number = Double.parseDouble(plain);
    if (Double.isInfinite(number) || (number == 0 && hasNonZeroDigit(plain))) {
      throw new Misfit("is out of the range of a float", "");
    }
    return number == 0 ? 0.0 : number;
  }

  BigDecimal toDecimal(String text, Type type, boolean literal) {
    BigDecimal number = exact(text, "a decimal", literal);
    if (number.scale() > type.scale() && number.stripTrailingZeros().scale() > type.scale()) {
      throw new Misfit(
          "has more digits after the point than " + type + " holds",
          "declare a larger scale, or round the value in the file");
    }
    if (number.signum() != 0
        && number.precision() - number.scale() > type.precision() - type.scale()) {
      throw new Misfit("is too large for " + type, "declare a larger precision");
    }
    return number.setScale(type.scale());
  }

  private static @Nullable Double named(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "nan", "-nan" -> Double.NaN;
      case "infinity", "+infinity", "inf", "+inf" -> Double.POSITIVE_INFINITY;
      case "-infinity", "-inf" -> Double.NEGATIVE_INFINITY;
      default -> null;
    };
  }

  private BigDecimal exact(String text, String expected, boolean literal) {
    var number = new BigDecimal(numerals.plain(text, expected, literal));
    if (!literal && number.scale() < 0 && number.signum() != 0) {
      throw new Misfit(
          "leaves out its last digits, as a spreadsheet does when it rounds a long number",
          "write the number in full, or declare the column as float");
    }
    return number;
  }

  private static boolean hasNonZeroDigit(String plain) {
    return plain.chars().takeWhile(c -> c != 'e' && c != 'E').anyMatch(c -> c > '0' && c <= '9');
  }
}
