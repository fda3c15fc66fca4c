package dev.consort.wire.protocol;

import dev.consort.wire.errors.SqlFailure;
import dev.consort.wire.protocol.ClientMessage.Formats;
import dev.consort.wire.types.BinaryForms;
import dev.consort.wire.types.ResultColumn;
import dev.consort.wire.types.WireType;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes messages to a client. They leave when many have gathered, or at {@link #flush}. */
public final class ServerOutput {
  private static final int BATCH = 1 << 15;

  private final OutputStream stream;
  private ByteBuffer buffer = ByteBuffer.allocate(2 * BATCH);

  /** Where the last whole message ends. */
  private int whole;

  /** The messages that have no body. */
  public enum Signal {
    PARSED('1'),
    BOUND('2'),
    CLOSED('3'),
    NO_DATA('n'),
    SUSPENDED('s'),
    EMPTY_QUERY('I'),
    COPY_DONE('c');

    private final char type;

    Signal(char type) {
      this.type = type;
    }
  }

  ServerOutput(OutputStream stream) {
    this.stream = stream;
  }

  public void signal(Signal signal) {
    begin(signal.type).end();
  }

  public void setting(String name, String value) {
    begin('S').string(name).string(value).end();
  }

  /** What the client must quote to cancel a statement. */
  public void cancelKey(int process, int secret) {
    begin('K').int32(process).int32(secret).end();
  }

  public void ready(char transactionStatus) {
    begin('Z').int8(transactionStatus).end();
    flush();
  }

  public void complete(String tag) {
    begin('C').string(tag).end();
  }

  public void parameters(List<WireType> types) {
    begin('t').int16(types.size());
    types.forEach(type -> int32(type.oid()));
    end();
  }

  /** No columns means a statement that gives no rows. */
  public void columns(List<ResultColumn> columns, Formats formats) {
    if (columns.isEmpty()) {
      signal(Signal.NO_DATA);
      return;
    }
    begin('T').int16(columns.size());
    for (int at = 0; at < columns.size(); at++) {
      WireType type = columns.get(at).type();
      string(columns.get(at).name()).int32(0).int16(0);
      int32(type.oid()).int16(type.length()).int32(type.modifier());
      int16(formats.isBinary(at) ? 1 : 0);
    }
    end();
  }

  public void row(@Nullable String[] row, List<ResultColumn> columns, Formats formats) {
    begin('D').cells(row, columns, formats).end();
  }

  public void startCopy(boolean fromClient, boolean isBinary, int columns) {
    begin(fromClient ? 'G' : 'H').int8(isBinary ? 1 : 0).int16(columns);
    for (int at = 0; at < columns; at++) {
      int16(isBinary ? 1 : 0);
    }
    end();
  }

  public void copyData(byte[] data) {
    begin('d').bytes(data).end();
  }

  /** A row of a binary copy, after some other bytes. */
  public void copyRow(byte[] before, @Nullable String[] row, List<ResultColumn> columns) {
    begin('d').bytes(before).cells(row, columns, Formats.BINARY).end();
  }

  public void warning(SqlFailure failure) {
    report('N', "WARNING", failure, "");
  }

  /** The failure's offset is in {@code text}. */
  public void error(SqlFailure failure, String text) {
    report('E', "ERROR", failure, text);
  }

  /** The last message of a connection. */
  public void fatal(SqlFailure failure) {
    report('E', "FATAL", failure, "");
    flush();
  }

  public void flush() {
    try {
      stream.write(buffer.array(), 0, whole);
    } catch (IOException lost) {
      throw new UncheckedIOException(lost);
    }
    whole = 0;
    buffer = buffer.capacity() > 2 * BATCH ? ByteBuffer.allocate(2 * BATCH) : buffer;
  }

  void authentication(int step, String data) {
    begin('R').int32(step).bytes(data.getBytes(StandardCharsets.UTF_8)).end();
  }

  /** Says that only version 3.0 is spoken, and without these options. */
  void negotiate(int version, List<String> options) {
    begin('v').int32(version).int32(options.size());
    options.forEach(this::string);
    end();
  }

  private void report(char type, String severity, SqlFailure failure, String text) {
    begin(type).field('S', severity).field('V', severity).field('C', failure.state().code());
    field('M', String.valueOf(failure.getMessage()));
    field('D', failure.detail()).field('H', failure.hint());
    if (failure.offset() >= 0 && failure.offset() < text.length()) {
      field('P', Integer.toString(text.codePointCount(0, failure.offset()) + 1));
    }
    if (SqlFailure.STALE_STATEMENT.equals(failure.getMessage())) {
      field('R', "RevalidateCachedQuery");
    }
    int8(0).end();
  }

  private ServerOutput field(char code, String value) {
    return value.isEmpty() ? this : int8(code).string(value.replace('\0', ' '));
  }

  private ServerOutput cells(@Nullable String[] row, List<ResultColumn> columns, Formats formats) {
    int16(row.length);
    for (int at = 0; at < row.length; at++) {
      String text = row[at];
      if (text == null) {
        int32(-1);
      } else {
        byte[] form =
            formats.isBinary(at)
                ? BinaryForms.write(columns.get(at).type(), text)
                : text.getBytes(StandardCharsets.UTF_8);
        int32(form.length).bytes(form);
      }
    }
    return this;
  }

  /** It writes over a message that a failure has left unfinished. */
  private ServerOutput begin(char type) {
    buffer.position(whole);
    return int8(type).int32(0);
  }

  private void end() {
    buffer.putInt(whole + 1, buffer.position() - whole - 1);
    whole = buffer.position();
    if (whole >= BATCH) {
      flush();
    }
  }

  private ServerOutput int8(int value) {
    room(1).put((byte) value);
    return this;
  }

  private ServerOutput int16(int value) {
    room(Short.BYTES).putShort((short) value);
    return this;
  }

  private ServerOutput int32(int value) {
    room(Integer.BYTES).putInt(value);
    return this;
  }

  private ServerOutput string(String value) {
    return bytes(value.getBytes(StandardCharsets.UTF_8)).int8(0);
  }

  private ServerOutput bytes(byte[] value) {
    room(value.length).put(value);
    return this;
  }

  private ByteBuffer room(int bytes) {
    if (buffer.remaining() < bytes) {
      buffer = ByteBuffer.allocate(buffer.capacity() * 2 + bytes).put(buffer.flip());
    }
    return buffer;
  }
}
