package dev.consort.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;

/** The bearer tokens: one that may do anything, and one that may only read. */
public record Tokens(String full, String readOnly) {
  public Tokens {
    if (full.isEmpty() || readOnly.isEmpty() || full.equals(readOnly)) {
      throw new IllegalArgumentException("the tokens must differ, and neither may be empty");
    }
  }

  /** A token that nobody can guess. */
  public static String fresh() {
    byte[] bytes = new byte[24];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /** What a token allows, found in a time that tells nothing of the right ones. */
  Access access(String token) {
    byte[] given = token.getBytes(UTF_8);
    boolean isFull = MessageDigest.isEqual(given, full.getBytes(UTF_8));
    boolean isReadOnly = MessageDigest.isEqual(given, readOnly.getBytes(UTF_8));
    return isFull ? Access.WRITE : isReadOnly ? Access.READ : Access.PUBLIC;
  }

  @Override
  public String toString() {
    return "Tokens";
  }
}
