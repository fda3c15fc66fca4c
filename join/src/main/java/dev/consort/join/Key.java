package dev.consort.join;

import java.util.Arrays;

/** What a row is matched by: bytes that must be equal and, in a {@link Band} join, a bound. */
public final class Key {
  static final byte AT = '=';
  static final byte FROM = '>';
  static final byte UP_TO = '<';
  private static final byte[] NO_BOUND = {};

  final byte[] bytes;

  /** Empty, or one of the three signs and then a position whose bytes sort as it does. */
  final byte[] bound;

  Key(byte[] bytes, byte[] bound) {
    this.bytes = bytes;
    this.bound = bound;
  }

  /** A key that matches those with the same bytes. */
  public static Key of(byte[] bytes) {
    return new Key(bytes, NO_BOUND);
  }

  int hash() {
    long hash = bytes.length;
    for (byte next : bytes) {
      hash = (hash + next) * 0x9e3779b97f4a7c15L;
    }
    return mix(hash);
  }

  static int mix(long bits) {
    long mixed = (bits ^ (bits >>> 32)) * 0xd6e8feb86659fd93L;
    return (int) (((mixed ^ (mixed >>> 32)) * 0xd6e8feb86659fd93L) >>> 32);
  }

  /** Whether two rows with equal key bytes also meet the right one's bound. */
  static boolean withinBound(JoinRow left, JoinRow right) {
    int start = right.boundStart();
    int end = right.payloadStart();
    if (start == end) {
      return true;
    }
    int order =
        Arrays.compare(
            left.bytes(),
            left.boundStart() + 1,
            left.payloadStart(),
            right.bytes(),
            start + 1,
            end);
    return right.bytes()[start] == FROM ? order >= 0 : order <= 0;
  }
}
