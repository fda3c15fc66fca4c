package dev.consort.join.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.formats.FormatException;
import dev.consort.formats.Header;
import dev.consort.formats.Printable;
import dev.consort.formats.RecordReader;
import dev.consort.formats.WantedColumn;
import dev.consort.join.Band;
import dev.consort.join.Key;
import dev.consort.join.Side;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the keys of one input's records. */
final class Keys {
  private final Side side;
  private final @Nullable Band band;
  private final RecordReader records;
  private final KeyNumbers numbers;
  private final int[] positions;
  private final Payload leading = new Payload(Payload.END);

  Keys(Side side, JoinInput source, @Nullable Band band, RecordReader records) {
    this.side = side;
    this.band = band;
    this.records = records;
    numbers = source.numbers();
    positions = new Header(records.columns(), source.input().name(), 0).positions(wanted(source));
  }

  /** The key columns. A name spelled just as in the header settles an ambiguity. */
  static List<WantedColumn> wanted(JoinInput source) {
    return source.keys().stream().map(WantedColumn::named).toList();
  }

  /** None if a key column is null. */
  List<Key> of(@Nullable String[] cells) {
    int lastPosition = positions[positions.length - 1];
    String last = cells[lastPosition];
    if (last == null) {
      return List.of();
    }
    if (band == null && positions.length == 1) {
      return List.of(Key.of(last.getBytes(UTF_8)));
    }
    leading.clear();
    for (int i = 0; i < positions.length - (band == null ? 0 : 1); i++) {
      String cell = cells[positions[i]];
      if (cell == null) {
        return List.of();
      }
      leading.add(cell);
    }
    byte[] equalPart = Arrays.copyOf(leading.bytes(), leading.length());
    if (band == null) {
      return List.of(Key.of(equalPart));
    }
    BigDecimal number = number(last, lastPosition);
    return number == null ? List.of() : band.keys(side, equalPart, number);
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
