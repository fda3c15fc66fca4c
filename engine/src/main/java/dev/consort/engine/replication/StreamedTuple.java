package dev.consort.engine.replication;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** A row's values as their types print them. Only those that are asked for become texts. */
public final class StreamedTuple {
  private static final byte TEXT = 't';
  private static final byte UNCHANGED = 'u';

  private final ByteBuffer message;
  private final int[] starts;

  /** Takes the tuple at a message's position, and moves past it. */
  StreamedTuple(ByteBuffer message) {
    this.message = message;
    this.starts = new int[message.getShort()];
    for (int column = 0; column < starts.length; column++) {
      starts[column] = message.position();
      if (message.get() == TEXT) {
        int length = message.getInt();
        message.position(message.position() + length);
      }
    }
  }

  /** Whether it is a large value that an update left alone, and that is therefore not sent. */
  public boolean isUnchanged(int column) {
    return message.get(starts[column]) == UNCHANGED;
  }

  public @Nullable String text(int column) {
    int start = starts[column];
    return message.get(start) == TEXT
        ? new String(
            message.array(),
            message.arrayOffset() + start + 1 + Integer.BYTES,
            message.getInt(start + 1),
            StandardCharsets.UTF_8)
        : null;
  }
}
