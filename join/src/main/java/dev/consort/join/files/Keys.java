package dev.consort.join.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.formats.FormatException;
import dev.consort.formats.Printable;
import dev.consort.formats.RecordReader;
import dev.consort.join.Band;
import dev.consort.join.JoinKind;
import dev.consort.join.Key;
import dev.consort.join.Side;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Makes the keys of one input's records. */
final class Keys {
  private final Side side;
  private final @Nullable Band band;
  private final JoinKind kind;
  private final boolean ignoresCase;
  private final RecordReader records;
  private final KeyNumbers numbers;
  private final int[] positions;
  private final Payload leading = new Payload(Payload.END);

  Keys(Side side, FileJoin join, RecordReader records) {
    JoinInput source = side.choose(join.left(), join.right());
    this.side = side;
    this.records = records;
    band = join.band();
    kind = join.options().kind();
    numbers = source.numbers();
    ignoresCase = source.ignoresCase();
    positions = source.positions(source.keys(), records);
  }

  /** Where the key columns are in a record. */
  int[] positions() {
    return positions;
  }

  /** None if a key column is null. */
  List<Key> of(@Nullable String[] cells) {
    int lastPosition = positions[positions.length - 1];
    String last = cells[lastPosition];
    if (last == null) {
      return List.of();
    }
    if (band == null && positions.length == 1) {
      return List.of(Key.of(folded(last).getBytes(UTF_8)));
    }
    leading.clear();
    for (int i = 0; i < positions.length - (band == null ? 0 : 1); i++) {
      String cell = cells[positions[i]];
      if (cell == null) {
        return List.of();
      }
      leading.add(folded(cell));
    }
    byte[] equalPart = Arrays.copyOf(leading.bytes(), leading.length());
    if (band == null) {
      return List.of(Key.of(equalPart));
    }
    BigDecimal number = number(last, lastPosition);
    return number == null ? List.of() : band.keys(side, equalPart, number, kind);
  }

  /** Neither mapping alone makes all of ß, ẞ and ss alike. */
  private String folded(String text) {
    return ignoresCase ? text.toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT) : text;
  }

  private @Nullable BigDecimal number(String text, int position) {
    try {
      if (text.length() <= 3 * Band.MAX_DIGITS) {
        String plain = numbers.respell(text, records.isLiteral(position));
        BigDecimal number = plain == null ? null : new BigDecimal(plain);
        if (number == null || Band.isInRange(number)) {
          return number;
        }
      }
      String help =
          "a number may have at most " + Band.MAX_DIGITS + " digits on each side of its point";
      throw error(position, text, "cannot be compared as a number", help);
    } catch (NumberFormatException notANumber) {
      throw error(position, text, "is not a number", KeyNumbers.HELP);
    } catch (KeyNumbers.Unreadable unreadable) {
      throw error(position, text, String.valueOf(unreadable.getMessage()), unreadable.help);
    }
  }

  private FormatException error(int position, String text, String reason, String help) {
    String column = Printable.excerpt(records.columns().get(position));
    return records.errorAt(
        position,
        "key %s is %s, which %s".formatted(column, Printable.excerpt(text), reason),
        help);
  }
}
