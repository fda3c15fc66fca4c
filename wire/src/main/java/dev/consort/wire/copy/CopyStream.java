package dev.consort.wire.copy;

import dev.consort.algebra.errors.Cancellation;
import dev.consort.wire.errors.SqlState;
import dev.consort.wire.protocol.ClientInput;
import dev.consort.wire.protocol.ClientMessage;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** The bytes of a client's {@code CopyData} messages, up to its {@code CopyDone}. */
final class CopyStream extends InputStream {
  private final ClientInput input;
  private ByteBuffer data = ByteBuffer.allocate(0);
  private boolean isDone;

  CopyStream(ClientInput input) {
    this.input = input;
  }

  @Override
  public int read() {
    return hasMore() ? Byte.toUnsignedInt(data.get()) : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) {
    if (!hasMore()) {
      return -1;
    }
    int taken = Math.min(length, data.remaining());
    data.get(into, offset, taken);
    return taken;
  }

  /** The next byte, which stays unread, or -1. */
  int peek() {
    return hasMore() ? Byte.toUnsignedInt(data.get(data.position())) : -1;
  }

  /** Passes whatever follows the mark that ends the rows. */
  void drain() {
    while (hasMore()) {
      data.position(data.limit());
    }
  }

  private boolean hasMore() {
    while (!data.hasRemaining() && !isDone) {
      ClientMessage message = input.next();
      Cancellation.current().check();
      switch (message.type()) {
        case 'd' -> data = message.body();
        case 'c' -> isDone = true;
        case 'f' -> throw SqlState.CANCELLED.saying("the client ended COPY: " + message.string());
        case 'H', 'S' -> {
          // Drivers send these after any statement, before they know that it is a COPY.
        }
        default -> throw SqlState.PROTOCOL_VIOLATION.saying("unexpected message during COPY");
      }
    }
    return data.hasRemaining();
  }
}
