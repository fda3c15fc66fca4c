package dev.consort.cli.join;

import dev.consort.join.Band;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Objects;

/** The value of {@code --within}: a number, or a time, whose band is then in seconds. */
record JoinDistance(Band band, boolean isTime) {
  private static final Map<String, String> SECONDS_BY_UNIT =
      Map.of("", "1", "ms", "0.001", "s", "1", "m", "60", "h", "3600", "d", "86400");

  static JoinDistance parse(String text) {
    String number = text.replaceFirst("(?:ms|[smhd])$", "");
    String unit = text.substring(number.length());
    try {
      BigDecimal scale = new BigDecimal(Objects.requireNonNull(SECONDS_BY_UNIT.get(unit)));
      return new JoinDistance(
          new Band(new BigDecimal(number.strip()).multiply(scale)), !unit.isEmpty());
    } catch (IllegalArgumentException | ArithmeticException invalid) {
      throw new IllegalArgumentException(
          "--within takes a number that is zero or more, or a time such as 500ms, 30s, 5m, 1h or 2d, not `"
              + text
              + "`",
          invalid);
    }
  }
}
