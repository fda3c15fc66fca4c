package dev.consort.join.files;

import static java.nio.charset.StandardCharsets.UTF_8;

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
  private final int[] positions;
  private final Payload leading = new Payload(Payload.END);

  Keys(Side side, JoinInput source, @Nullable Band band, RecordReader records) {
    this.side = side;
    this.band = band;
    this.records = records;
    positions = new Header(records.columns(), source.input().name(), 0).positions(wanted(source));
  }

  /** The key columns. A name spelled just as in the header settles an ambiguity. */
  static List<WantedColumn> wanted(JoinInput source) {
    return source.keys().stream().map(name -> new WantedColumn(name, name)).toList();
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
    return band == null
        ? List.of(Key.of(equalPart))
        : band.keys(side, equalPart, number(last, lastPosition));
  }

  private BigDecimal number(String text, int position) {
    String help = "keys are compared as numbers here; write them as in -12.5 or 1e3";
    try {
      if (text.length() <= 3 * Band.MAX_DIGITS) {
        var number = new BigDecimal(text.strip());
        if (Band.isInRange(number)) {
          return number;
        }
      }
      help = "a number may have at most " + Band.MAX_DIGITS + " digits on each side of its point";
    } catch (NumberFormatException notANumber) {
      // Reported below, with the place.
    }
    throw records.errorAt(
        position,
        "key %s is %s, which cannot be compared as a number"
            .formatted(Printable.excerpt(records.columns().get(position)), Printable.excerpt(text)),
        help);
  }
}
