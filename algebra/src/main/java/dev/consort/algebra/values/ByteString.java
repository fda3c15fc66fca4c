package dev.consort.algebra.values;

import java.io.Serializable;
import java.util.HexFormat;

/**
 * A value of {@code bytea}.
 *
 * @param hex two digits in lower case for each byte
 */
public record ByteString(String hex) implements Serializable {
  public static ByteString of(byte[] bytes) {
    return new ByteString(HexFormat.of().formatHex(bytes));
  }

  public byte[] toBytes() {
    return HexFormat.of().parseHex(hex);
  }

  @Override
  public String toString() {
    return "\\x" + hex;
  }
}
