package dev.consort.wire.protocol;

import dev.consort.wire.errors.SqlState;
import dev.consort.wire.types.Utf8;
import java.nio.ByteBuffer;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** One message from a client, read from front to back. */
public record ClientMessage(char type, ByteBuffer body) {
  public int int8() {
    return require(1).get();
  }

  /** Without a sign. */
  public int int16() {
    return Short.toUnsignedInt(require(Short.BYTES).getShort());
  }

  public int int32() {
    return require(Integer.BYTES).getInt();
  }

  /** A text that ends in a zero byte. */
  public String string() {
    int start = body.position();
    int length = 0;
    while (int8() != 0) {
      length++;
    }
    return Utf8.decode(body.slice(start, length));
  }

  /** Bytes after their number, which is -1 for null. */
  public @Nullable ByteBuffer value() {
    int length = int32();
    if (length < 0) {
      return null;
    }
    ByteBuffer value = require(length).slice(body.position(), length);
    body.position(body.position() + length);
    return value;
  }

  public Formats formats() {
    BitSet binary = new BitSet();
    int count = int16();
    for (int at = 0; at < count; at++) {
      binary.set(at, int16() != 0);
    }
    return new Formats(count, binary);
  }

  /** Which of some values are binary. One code stands for all of them, and none for text. */
  public record Formats(int count, BitSet binary) {
    public static final Formats TEXT = new Formats(0, new BitSet());
    static final Formats BINARY = new Formats(1, BitSet.valueOf(new long[] {1}));

    public boolean isBinary(int index) {
      return binary.get(count == 1 ? 0 : index);
    }
  }

  private ByteBuffer require(int bytes) {
    if (body.remaining() < bytes) {
      throw SqlState.PROTOCOL_VIOLATION.saying("a message ends too early");
    }
    return body;
  }
}
