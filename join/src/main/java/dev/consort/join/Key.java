package dev.consort.join;

import java.util.Arrays;

/** What a row is matched by: bytes that must be equal and, in a {@link Band} join, a bound. */
public final class Key {
  static final byte AT = '=';
  static final byte FROM = '>';
  static final byte UP_TO = '<';
  private static final byte[] NO_BOUND = {};
  private static final int LONGEST = 1 << 27;

  static final Key NONE = of(new byte[0]);

  final byte[] bytes;

  /** Empty, or one of the three signs and then a position whose bytes sort as it does. */
  final byte[] bound;

  /** Whether it only serves to find out if a right row of a band has any partner. */
  final boolean isMirrored;

  Key(byte[] bytes, byte[] bound, boolean isMirrored) {
    this.isMirrored = isMirrored;
    this.bytes = bytes;
    this.bound = bound;
  }

  /** A key that matches those with the same bytes. */
  public static Key of(byte[] bytes) {
    if (bytes.length > LONGEST) {
      throw new IllegalArgumentException("a key has at most " + LONGEST + " bytes");
    }
    return new Key(bytes, NO_BOUND, false);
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

  /** Whether, of two rows with equal key bytes, the one at a position meets the other's bound. */
  static boolean withinBound(JoinRow first, JoinRow second) {
    if (!first.hasBound()) {
      return true;
    }
    boolean isFirstAt = first.bytes()[first.boundStart()] == AT;
    JoinRow point = isFirstAt ? first : second;
    JoinRow bound = isFirstAt ? second : first;
    int order =
        Arrays.compare(
            point.bytes(),
            point.boundStart() + 1,
            point.payloadStart(),
            bound.bytes(),
            bound.boundStart() + 1,
            bound.payloadStart());
    return bound.bytes()[bound.boundStart()] == FROM ? order >= 0 : order <= 0;
  }
}
