package dev.consort.wire.session;

import dev.consort.wire.errors.SqlFailure;
import dev.consort.wire.errors.SqlState;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Rows that wait for a client to fetch them: the first in memory, and the rest in a file. */
final class RowSpool implements Consumer<@Nullable String[]>, AutoCloseable {
  private static final int MOST_HELD = 1 << 20;
  private static final int BYTES_PER_VALUE = 48;

  private final int width;
  private final Deque<@Nullable String[]> held = new ArrayDeque<>();
  private long heldBytes;
  private long spilled;
  private @Nullable FileChannel file;
  private @Nullable DataOutputStream writer;
  private @Nullable DataInputStream reader;

  RowSpool(int width) {
    this.width = width;
  }

  /** All rows come before the first is taken. */
  @Override
  public void accept(@Nullable String[] row) {
    if (heldBytes < MOST_HELD) {
      held.add(row);
      for (String text : row) {
        heldBytes += BYTES_PER_VALUE + (text == null ? 0 : text.length());
      }
      return;
    }
    try {
      DataOutputStream out = writer == null ? startFile() : writer;
      for (String text : row) {
        byte[] bytes = text == null ? new byte[0] : text.getBytes(StandardCharsets.UTF_8);
        out.writeInt(text == null ? -1 : bytes.length);
        out.write(bytes);
      }
      spilled++;
    } catch (IOException failure) {
      throw failed(failure);
    }
  }

  boolean hasMore() {
    return !held.isEmpty() || spilled > 0;
  }

  @Nullable String[] take() {
    if (!held.isEmpty()) {
      return held.remove();
    }
    try {
      DataInputStream in = reader == null ? rewind() : reader;
      @Nullable String[] row = new String[width];
      for (int at = 0; at < width; at++) {
        int length = in.readInt();
        row[at] = length < 0 ? null : new String(in.readNBytes(length), StandardCharsets.UTF_8);
      }
      spilled--;
      return row;
    } catch (IOException failure) {
      throw failed(failure);
    }
  }

  @Override
  public void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException unneeded) {
      // Nobody wants its rows any more.
    }
  }

  private DataOutputStream startFile() throws IOException {
    file =
        FileChannel.open(
            Files.createTempFile("consort-cursor", ""),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    writer = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
    return writer;
  }

  private DataInputStream rewind() throws IOException {
    Objects.requireNonNull(writer).flush();
    InputStream bytes = Channels.newInputStream(Objects.requireNonNull(file).position(0));
    reader = new DataInputStream(new BufferedInputStream(bytes));
    return reader;
  }

  private static SqlFailure failed(IOException failure) {
    return SqlState.SYSTEM.saying("cannot keep a cursor's rows in a temporary file: " + failure);
  }
}
