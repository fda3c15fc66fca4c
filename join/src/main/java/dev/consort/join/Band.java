package dev.consort.join;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Turns "at most this far apart" into equal keys, exactly.
 *
 * <p>The number line is cut into cells twice the distance wide. A left number lies in one cell. A
 * right number reaches an interval of just that width, so it is entered twice: in one cell from
 * some position on, and in the next up to the same position. A pair can meet in one cell only.
 *
 * <pre>
 *   cells    |-----------|-----------|
 *   right          [-----r-----]
 *   entries        [>>>>>|<<<<<]
 * </pre>
 *
 * Neither of a right row's entries knows whether the other has matched. So where unmatched right
 * rows are wanted, both sides are also entered the other way round, in cells of their own.
 */
public final class Band {
  /** The most digits on either side of the point, which bounds the cost of exact arithmetic. */
  public static final int MAX_DIGITS = 400;

  private final BigDecimal distance;
  private final BigDecimal cellWidth;

  /** A power of ten above the width: added to positions, it gives them equally many digits. */
  private final BigDecimal padding;

  public Band(BigDecimal distance) {
    if (distance.signum() < 0 || !isInRange(distance)) {
      throw new IllegalArgumentException(
          "the distance must be zero or more, with at most " + MAX_DIGITS + " digits");
    }
    this.distance = distance;
    cellWidth = distance.add(distance);
    padding = BigDecimal.TEN.pow(Math.max(0, cellWidth.precision() - cellWidth.scale()));
  }

  public static boolean isInRange(BigDecimal number) {
    return number.scale() <= MAX_DIGITS && (long) number.precision() - number.scale() <= MAX_DIGITS;
  }

  /** The keys of a row with this number, and with other key columns that must be equal. */
  public List<Key> keys(Side side, byte[] equalPart, BigDecimal number, JoinKind kind) {
    if (distance.signum() == 0) {
      return List.of(Key.of(append(equalPart, number)));
    }
    List<Key> keys = new ArrayList<>(3);
    enter(keys, side == Side.LEFT, equalPart, number, false);
    if (kind.keeps(Side.RIGHT)) {
      byte[] apart = Arrays.copyOf(equalPart, equalPart.length + 1);
      enter(keys, side == Side.RIGHT, apart, number, true);
    }
    return keys;
  }

  private void enter(
      List<Key> keys, boolean isPoint, byte[] equalPart, BigDecimal number, boolean isMirrored) {
    BigDecimal point = isPoint ? number : number.subtract(distance);
    BigDecimal cell = point.divide(cellWidth, 0, RoundingMode.FLOOR);
    BigDecimal position = point.subtract(cell.multiply(cellWidth)).add(padding);
    byte[] bound = append(new byte[] {isPoint ? Key.AT : Key.FROM}, position);
    keys.add(new Key(append(equalPart, cell), bound, isMirrored));
    if (!isPoint) {
      byte[] upTo = bound.clone();
      upTo[0] = Key.UP_TO;
      keys.add(new Key(append(equalPart, cell.add(BigDecimal.ONE)), upTo, isMirrored));
    }
  }

  private static byte[] append(byte[] start, BigDecimal number) {
    byte[] digits = number.stripTrailingZeros().toPlainString().getBytes(US_ASCII);
    byte[] whole = Arrays.copyOf(start, start.length + digits.length);
    System.arraycopy(digits, 0, whole, start.length, digits.length);
    return whole;
  }
}
