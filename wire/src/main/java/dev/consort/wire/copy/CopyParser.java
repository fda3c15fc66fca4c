package dev.consort.wire.copy;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.wire.errors.SqlFailure;
import dev.consort.wire.errors.SqlState;
import dev.consort.wire.protocol.ClientInput;
import dev.consort.wire.statements.Backslashes;
import dev.consort.wire.statements.CopyOptions;
import dev.consort.wire.statements.CopyOptions.Layout;
import dev.consort.wire.types.BinaryForms;
import dev.consort.wire.types.ResultColumn;
import dev.consort.wire.types.Utf8;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads rows as {@code COPY … FROM STDIN} does. */
public final class CopyParser {
  private static final int END = -1;
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final CopyStream bytes;
  private final List<ResultColumn> columns;
  private final CopyOptions options;
  private final ByteArrayOutputStream cell = new ByteArrayOutputStream();
  private final List<@Nullable String> cells = new ArrayList<>();
  private long line;

  public CopyParser(ClientInput input, List<ResultColumn> columns, CopyOptions options) {
    this.bytes = new CopyStream(input);
    this.columns = columns;
    this.options = options;
  }

  /** Gives the number of rows. A failure, also one of {@code rows}, names its line. */
  public long read(Consumer<List<@Nullable String>> rows) {
    boolean isBinary = options.layout() == Layout.BINARY;
    long count = 0;
    try {
      if (isBinary) {
        readBinaryHeader();
      } else if (options.hasHeader()) {
        readLine();
      }
      for (; isBinary ? readBinary() : readLine(); count++) {
        requireWidth(cells.size());
        rows.accept(cells);
      }
    } catch (ConsortException failure) {
      throw located(SqlFailure.of(failure));
    } catch (SqlFailure failure) {
      throw located(failure);
    } catch (IOException cutShort) {
      throw located(SqlState.BAD_COPY.saying("the data ends within a row"));
    }
    bytes.drain();
    return count;
  }

  private SqlFailure located(SqlFailure failure) {
    return failure.withDetail(("line " + line + " of COPY\n" + failure.detail()).strip());
  }

  private void requireWidth(int width) {
    if (width != columns.size()) {
      throw SqlState.BAD_COPY.saying(
          width < columns.size()
              ? "missing data for column `" + columns.get(Math.max(width, 0)).name() + "`"
              : "extra data after the last column");
    }
  }

  /** Gives false at the end of the rows. */
  private boolean readLine() {
    line++;
    cells.clear();
    if (bytes.peek() == END) {
      return false;
    }
    boolean isCsv = options.layout() == Layout.CSV;
    while (true) {
      cell.reset();
      boolean wasQuoted = false;
      int next = bytes.read();
      for (; next != options.delimiter() && !endsLine(next); next = bytes.read()) {
        if (isCsv && next == options.quote()) {
          wasQuoted = true;
          readQuoted();
        } else {
          add(next);
          if (!isCsv && next == '\\' && bytes.peek() != END) {
            add(bytes.read());
          }
        }
      }
      String text = Utf8.decode(ByteBuffer.wrap(cell.toByteArray()));
      if (line == 1 && cells.isEmpty() && text.startsWith(BYTE_ORDER_MARK)) {
        text = text.substring(1);
      }
      if (cells.isEmpty() && endsLine(next) && !wasQuoted && text.equals("\\.")) {
        return false;
      }
      boolean isNull = !wasQuoted && text.equals(options.nullText());
      cells.add(isNull ? null : isCsv ? text : Backslashes.ofCopy(text));
      if (next == '\r' && bytes.peek() == '\n') {
        next = bytes.read();
      }
      if (endsLine(next)) {
        return true;
      } else if (cells.size() > columns.size() && (line > 1 || !options.hasHeader())) {
        requireWidth(cells.size());
      }
    }
  }

  private void readQuoted() {
    while (true) {
      int next = bytes.read();
      if (next == END) {
        throw SqlState.BAD_COPY.saying("a quoted value is never closed");
      } else if (next == options.escape()
          && (bytes.peek() == options.quote() || bytes.peek() == options.escape())) {
        add(bytes.read());
      } else if (next == options.quote()) {
        return;
      } else {
        add(next);
      }
    }
  }

  private void add(int next) {
    requireLength(cell.size());
    cell.write(next);
  }

  private static int requireLength(int length) {
    if (length > ClientInput.LARGEST) {
      throw SqlState.LIMIT.saying("a value may have at most " + ClientInput.LARGEST + " bytes");
    }
    return length;
  }

  private static boolean endsLine(int next) {
    return next == END || next == '\n' || next == '\r';
  }

  private void readBinaryHeader() throws IOException {
    var numbers = new DataInputStream(bytes);
    if (!Arrays.equals(bytes.readNBytes(CopyWriter.SIGNATURE.length), CopyWriter.SIGNATURE)
        || numbers.readInt() >>> Short.SIZE != 0) {
      throw SqlState.BAD_COPY.saying("the data does not start as a binary COPY does");
    }
    bytes.skipNBytes(numbers.readInt());
  }

  private boolean readBinary() throws IOException {
    line++;
    cells.clear();
    var numbers = new DataInputStream(bytes);
    int width = bytes.peek() == END ? END : numbers.readShort();
    if (width == END) {
      return false;
    }
    requireWidth(width);
    for (ResultColumn column : columns) {
      int length = requireLength(numbers.readInt());
      byte[] form = new byte[Math.max(length, 0)];
      numbers.readFully(form);
      cells.add(length < 0 ? null : BinaryForms.read(column.type(), ByteBuffer.wrap(form)));
    }
    return true;
  }
}
