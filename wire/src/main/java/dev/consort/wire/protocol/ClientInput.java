package dev.consort.wire.protocol;

import dev.consort.wire.errors.SqlState;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;

/** Reads a client's messages. A connection that is lost gives an {@link UncheckedIOException}. */
public final class ClientInput {
  /** The most bytes in a message of a client that has given its password. */
  public static final int LARGEST = 64 << 20;

  private final DataInputStream bytes;
  private boolean isBroken;

  ClientInput(InputStream stream) {
    bytes = new DataInputStream(new BufferedInputStream(stream));
  }

  public ClientMessage next() {
    return next(LARGEST);
  }

  /** Waits for the next message, and leaves it unread. */
  public char nextType() {
    try {
      bytes.mark(1);
      int type = bytes.readUnsignedByte();
      bytes.reset();
      return (char) type;
    } catch (IOException lost) {
      throw new UncheckedIOException(lost);
    }
  }

  /** Whether it no longer knows where a message starts. */
  public boolean isBroken() {
    return isBroken;
  }

  ClientMessage next(int largest) {
    try {
      isBroken = true;
      char type = (char) bytes.readUnsignedByte();
      ByteBuffer body = body(bytes, largest);
      isBroken = false;
      return new ClientMessage(type, body);
    } catch (IOException lost) {
      throw new UncheckedIOException(lost);
    }
  }

  /** It takes memory only as the bytes arrive. */
  static ByteBuffer body(DataInputStream bytes, int largest) throws IOException {
    long length = Integer.toUnsignedLong(bytes.readInt()) - Integer.BYTES;
    if (length < 0 || length > largest) {
      throw SqlState.PROTOCOL_VIOLATION.saying("a message may have at most " + largest + " bytes");
    }
    byte[] body = bytes.readNBytes((int) length);
    if (body.length < length) {
      throw new EOFException();
    }
    return ByteBuffer.wrap(body);
  }
}
