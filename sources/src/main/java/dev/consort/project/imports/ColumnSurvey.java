package dev.consort.project.imports;

import dev.consort.algebra.Type;
import dev.consort.formats.Printable;
import dev.consort.project.sources.cells.CellOptions;
import dev.consort.project.sources.cells.Misfit;
import dev.consort.project.sources.cells.TypedCells;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The readings that all of one column's values allow so far. Each is dropped at its first misfit.
 */
final class ColumnSurvey {
  /** What people write for a missing value. */
  static final Set<String> MARKERS =
      Set.of("NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "-", ".", "?", "\\N");

  private static final Set<String> TRUTHS = Set.of("true", "false", "yes", "no");
  private static final Pattern SHORT_DATE = Pattern.compile("\\d{1,2}([-/.])\\d{1,2}\\1\\d\\d");

  /** The empty pattern is for the dates that need none. */
  private static final List<String> DATE_PATTERNS =
      List.of("", "d/M/yyyy", "M/d/yyyy", "d.M.yyyy", "M.d.yyyy", "d-M-yyyy", "M-d-yyyy");

  /** A type and, for text that looks like something else, why it is text. */
  record Verdict(Type type, String note) {
    static Verdict text(String note) {
      return new Verdict(Type.TEXT, note);
    }
  }

  private final boolean marksNumbers;
  private final TypedCells plainCells = new TypedCells(CellOptions.DEFAULT);
  private final Map<String, NumberSurvey> numbersByMark = new LinkedHashMap<>();
  private final Map<String, TypedCells> datesByPattern = new LinkedHashMap<>();
  private final Set<String> markers = new TreeSet<>();
  private @Nullable Type stated;
  private @Nullable String example;
  private boolean isBool = true;
  private boolean hasTimes;
  private boolean hasCommas;
  private boolean hasOneLength = true;
  private boolean hasLiterals;

  /** By how many the values that look like numbers lead the others, and the first of the others. */
  private long numbersLead;

  private String firstWord = "";

  /** {@code stated} is the type that the file gives the column, which holds if its values fit. */
  ColumnSurvey(@Nullable Type stated, boolean marksNumbers, Map<String, String> given) {
    this.stated = stated;
    this.marksNumbers = marksNumbers;
    for (String mark :
        given.containsKey("decimal") ? List.of(given.get("decimal")) : List.of(".", ",")) {
      numbersByMark.put(mark, new NumberSurvey(mark));
    }
    String givenPattern = given.get("date_format");
    for (String pattern : givenPattern == null ? DATE_PATTERNS : List.of(givenPattern)) {
      var options =
          CellOptions.parse(pattern.isEmpty() ? Map.of() : Map.of("date_format", pattern));
      datesByPattern.put(pattern, new TypedCells(options));
    }
  }

  void add(String cell, boolean isLiteral, long line) {
    if (Type.TEXT.equals(stated) || cell.isBlank()) {
      return;
    }
    if (stated != null && !fits(plainCells, cell, stated, isLiteral)) {
      stated = null;
    }
    String text = cell.strip();
    if (MARKERS.contains(text)) {
      markers.add(text);
      return;
    }
    example = example == null ? text : example;
    hasOneLength &= text.length() == example.length();
    hasLiterals |= isLiteral;
    boolean isNumeral = text.chars().allMatch(character -> "0123456789.,-".indexOf(character) >= 0);
    numbersLead += isNumeral ? 1 : -1;
    if (!isNumeral && firstWord.isEmpty()) {
      firstWord = Printable.excerpt(text) + " on line " + line;
    }
    isBool =
        isBool
            && (TRUTHS.contains(text.toLowerCase(Locale.ROOT))
                || text.equals("t")
                || text.equals("f"));
    if (!numbersByMark.isEmpty()) {
      hasCommas |= text.contains(",");
      numbersByMark.values().removeIf(numbers -> !numbers.add(text, isLiteral));
    }
    if (!datesByPattern.isEmpty()) {
      hasTimes |= text.contains(":");
      // Eight digits are a number or a code. ISO dates fit every pattern, so one trial is enough.
      boolean isDigits =
          text.chars().allMatch(Character::isDigit) && datesByPattern.containsKey("");
      boolean isIso =
          text.length() >= 10
              && text.charAt(4) == '-'
              && text.charAt(7) == '-'
              && Character.isDigit(text.charAt(5));
      if (isDigits || !isIso || !fits(plainCells, text, Type.TIMESTAMP, false)) {
        datesByPattern
            .values()
            .removeIf(cells -> isDigits || !fits(cells, text, Type.TIMESTAMP, false));
      }
    }
  }

  /** Whether the values are numbers with this decimal mark, and not with the other. */
  boolean provesMark(String mark) {
    NumberSurvey numbers = numbersByMark.get(mark);
    return numbers != null
        && numbersByMark.size() == 1
        && numbers.isPlain()
        && (hasCommas || mark.equals("."));
  }

  /** Whether the values are numbers with commas, which a reader must be told the meaning of. */
  boolean hasCommas() {
    return hasCommas && !numbersByMark.isEmpty();
  }

  /** The one order of day and month that all values fit, if there is only one. */
  Optional<String> provenPattern() {
    List<String> patterns =
        datesByPattern.keySet().stream().filter(pattern -> !pattern.isEmpty()).toList();
    return example != null && patterns.size() == 1
        ? Optional.of(patterns.get(0))
        : Optional.empty();
  }

  Set<String> markers() {
    return markers;
  }

  /** Whether a marker could be one of this column's own codes, as NA is Namibia among countries. */
  boolean couldMean(String marker) {
    boolean isText = !isBool && numbersByMark.isEmpty() && datesByPattern.isEmpty();
    return markers.contains(marker)
        && Character.isLetter(marker.charAt(0))
        && isText
        && hasOneLength
        && example != null
        && example.length() == marker.length();
  }

  /** The type under the source's options. An empty mark or pattern is one that is not known. */
  Verdict verdict(String mark, String pattern, Set<String> nulls) {
    if (stated != null) {
      return new Verdict(stated, "");
    }
    if (example == null) {
      return Verdict.text("it has no values to tell its type by");
    }
    Verdict verdict = byValues(mark, pattern, Printable.excerpt(example));
    if (!verdict.type().equals(Type.TEXT) && !nulls.containsAll(markers)) {
      return Verdict.text(
          "it would be "
              + verdict.type()
              + " if the option `nulls` named "
              + String.join(" and ", markers));
    }
    return verdict;
  }

  private Verdict byValues(String mark, String pattern, String shown) {
    if (marksNumbers && !hasLiterals && (isBool || !numbersByMark.isEmpty())) {
      return Verdict.text("the file stores values such as " + shown + " as text");
    }
    if (isBool) {
      return new Verdict(Type.BOOL, "");
    }
    if (!numbersByMark.isEmpty()) {
      NumberSurvey numbers = numbersByMark.get(mark.isEmpty() ? "." : mark);
      boolean isAmbiguous = mark.isEmpty() && hasCommas && numbersByMark.size() > 1;
      return numbers == null || isAmbiguous
          ? Verdict.text(
              "in numbers such as "
                  + shown
                  + " the decimal mark is in doubt; set the option `decimal`")
          : numbers.verdict();
    }
    boolean isClear = datesByPattern.containsKey("") || provenPattern().isPresent();
    if (isClear && datesByPattern.containsKey(pattern)) {
      return new Verdict(hasTimes ? Type.TIMESTAMP : Type.DATE, "");
    }
    if (!isClear && !datesByPattern.isEmpty()) {
      return Verdict.text(
          "in dates such as "
              + shown
              + " the day or the month could come first; set the option `date_format`");
    }
    if (!datesByPattern.isEmpty()) {
      return Verdict.text("its dates, such as " + shown + ", are spelt unlike another column's");
    }
    if (numbersLead > 0 && !firstWord.isEmpty()) {
      return Verdict.text("most of its values are numbers, but not " + firstWord);
    }
    return Verdict.text(
        example != null && SHORT_DATE.matcher(example).matches()
            ? "if " + shown + " is a date, set the option `date_format`"
            : "");
  }

  private static boolean fits(TypedCells cells, String text, Type type, boolean isLiteral) {
    try {
      var unused = cells.value(text, type, isLiteral);
      return true;
    } catch (Misfit misfit) {
      return false;
    }
  }
}
