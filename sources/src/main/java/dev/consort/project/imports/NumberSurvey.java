package dev.consort.project.imports;

import dev.consort.algebra.Type;
import dev.consort.formats.Printable;
import dev.consort.project.imports.ColumnSurvey.Verdict;
import dev.consort.project.sources.cells.CellOptions;
import dev.consort.project.sources.cells.Misfit;
import dev.consort.project.sources.cells.TypedCells;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A column's values as numbers with one decimal mark, and the type that holds them all exactly. */
final class NumberSurvey {
  /** What 64 bits hold, which engines compute with fastest. */
  private static final int USUAL_PRECISION = 18;

  /** Numbers with more places than this were measured or computed, not counted. */
  private static final int MOST_DECIMAL_PLACES = 6;

  private static final int DIGITS_OF_A_FLOAT = 17;
  private static final int DIGITS_OF_A_PHONE_NUMBER = 7;
  private static final Set<String> NOT_FINITE =
      Set.of("NaN", "nan", "Infinity", "-Infinity", "Inf", "-Inf", "inf", "-inf");

  private final TypedCells cells;
  private int wholeDigits = 1;
  private int places;
  private int placesUsed;
  private int significantDigits;
  private boolean needsFloat;
  private boolean exceedsInt;
  private boolean isTypedByFile = true;
  private @Nullable String zeroPadded;
  private @Nullable String spaced;

  NumberSurvey(String mark) {
    cells = new TypedCells(CellOptions.parse(Map.of("decimal", mark)));
  }

  /** Says whether the text is a number. */
  boolean add(String text, boolean isLiteral) {
    if (NOT_FINITE.contains(text)) {
      needsFloat = true;
      return true;
    }
    BigDecimal number;
    try {
      number = new BigDecimal(String.valueOf(cells.numeral(text, isLiteral)));
      if (text.contains("e") || text.contains("E")) {
        needsFloat = true;
        var unused = cells.value(text, Type.FLOAT, isLiteral);
      }
    } catch (Misfit | NumberFormatException misfit) {
      return false;
    }
    isTypedByFile &= isLiteral;
    wholeDigits = Math.max(wholeDigits, number.precision() - number.scale());
    places = Math.max(places, number.scale());
    BigDecimal stripped = number.stripTrailingZeros();
    placesUsed = Math.max(placesUsed, stripped.scale());
    significantDigits = Math.max(significantDigits, stripped.precision());
    exceedsInt |= number.scale() == 0 && number.unscaledValue().bitLength() >= Long.SIZE;
    if (zeroPadded == null
        && text.length() > 1
        && text.charAt(0) == '0'
        && Character.isDigit(text.charAt(1))) {
      zeroPadded = text;
    }
    if (spaced == null
        && (text.contains(" ")
            || (text.charAt(0) == '+' && text.length() > DIGITS_OF_A_PHONE_NUMBER))) {
      spaced = text;
    }
    return true;
  }

  /** Whether these are numbers that will be declared as such. */
  boolean isPlain() {
    return !verdict().type().equals(Type.TEXT);
  }

  Verdict verdict() {
    if (zeroPadded != null) {
      return Verdict.text("codes such as " + Printable.excerpt(zeroPadded) + " have leading zeros");
    }
    if (places == 0 && !needsFloat) {
      if (spaced != null) {
        return Verdict.text(Printable.excerpt(spaced) + " looks like a code");
      }
      if (!exceedsInt) {
        return new Verdict(Type.INT, "");
      }
      if (!isTypedByFile) {
        return Verdict.text("its numbers are too long for an int, as codes often are");
      }
    }
    if (needsFloat || (places > MOST_DECIMAL_PLACES && significantDigits <= DIGITS_OF_A_FLOAT)) {
      return new Verdict(Type.FLOAT, "");
    }
    int scale = wholeDigits + places > Type.MAX_PRECISION ? placesUsed : places;
    int digits = wholeDigits + scale;
    return digits > Type.MAX_PRECISION
        ? Verdict.text("its numbers have more digits than a decimal holds")
        : new Verdict(
            Type.decimal(digits > USUAL_PRECISION ? Type.MAX_PRECISION : USUAL_PRECISION, scale),
            "");
  }
}
