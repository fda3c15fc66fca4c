package dev.consort.project.adoption;

import com.google.common.hash.Hashing;
import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sums up a bag of rows, in whatever order they come, so that two can be compared in no room. */
final class RowDigest implements Consumer<@Nullable String[]> {
  static final int DIGITS = 12;

  /** Up to so many, rows are also kept, so that one that differs can be shown. */
  private static final int MOST_KEPT = 100_000;

  private static final int PLACES = 15;

  private final List<Column> columns;
  private final Map<String, Long> kept = new LinkedHashMap<>();
  private long count;
  private long exact;
  private long rounded;

  RowDigest(List<Column> columns) {
    this.columns = columns;
  }

  /** Takes a row as PostgreSQL prints it. */
  @Override
  public void accept(@Nullable String[] row) {
    String roughly = spell(row, true);
    exact += hash(spell(row, false));
    rounded += hash(roughly);
    if (++count <= MOST_KEPT) {
      kept.merge(roughly, 1L, Long::sum);
    }
  }

  long count() {
    return count;
  }

  boolean isSameAs(RowDigest other) {
    return count == other.count && exact == other.exact;
  }

  /** Whether they are the same once numbers with a fraction are cut to {@link #DIGITS} digits. */
  boolean isCloseTo(RowDigest other) {
    return count == other.count && rounded == other.rounded;
  }

  /** A row of which the other has fewer, if the rows are few enough to tell. */
  Optional<String> rowBeyond(RowDigest other) {
    return kept.entrySet().stream()
        .filter(
            row ->
                Math.max(count, other.count) <= MOST_KEPT
                    && row.getValue() > other.kept.getOrDefault(row.getKey(), 0L))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private String spell(@Nullable String[] row, boolean rounds) {
    StringJoiner text = new StringJoiner(", ", "(", ")");
    for (int at = 0; at < row.length; at++) {
      String cell = row[at];
      text.add(
          cell == null
              ? "null"
              : spell(cell, at < columns.size() ? columns.get(at).type() : Type.TEXT, rounds));
    }
    return text.toString();
  }

  private static String spell(String cell, Type type, boolean rounds) {
    if (type.equals(Type.BOOL)) {
      return String.valueOf(cell.startsWith("t"));
    } else if (!type.isNumber() || !Character.isDigit(cell.charAt(cell.length() - 1))) {
      return SqlSpelling.string(cell);
    }
    BigDecimal number = new BigDecimal(cell).stripTrailingZeros();
    if (rounds && (number.scale() > 0 || type.equals(Type.FLOAT))) {
      number =
          number
              .setScale(PLACES, java.math.RoundingMode.HALF_UP)
              .round(new MathContext(DIGITS))
              .stripTrailingZeros();
    }
    return number.toPlainString();
  }

  private static long hash(String row) {
    return Hashing.murmur3_128().hashUnencodedChars(row).asLong();
  }
}
