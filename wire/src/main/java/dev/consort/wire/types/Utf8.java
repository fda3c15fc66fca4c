package dev.consort.wire.types;

import dev.consort.wire.errors.SqlState;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/** Reads what a client sends as text. */
public final class Utf8 {
  private Utf8() {}

  /** Fails, as PostgreSQL does, for bad bytes and for NUL. */
  public static String decode(ByteBuffer bytes) {
    if (!bytes.hasRemaining()) {
      return "";
    }
    try {
      String text = StandardCharsets.UTF_8.newDecoder().decode(bytes).toString();
      if (text.indexOf(0) < 0) {
        return text;
      }
      throw SqlState.BAD_CHARACTER.saying("text cannot hold a NUL character");
    } catch (CharacterCodingException bad) {
      throw SqlState.BAD_CHARACTER.saying("invalid byte sequence for encoding \"UTF8\"");
    }
  }
}
