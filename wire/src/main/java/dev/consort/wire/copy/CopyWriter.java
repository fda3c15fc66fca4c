package dev.consort.wire.copy;

import dev.consort.wire.protocol.ServerOutput;
import dev.consort.wire.statements.CopyOptions;
import dev.consort.wire.statements.CopyOptions.Layout;
import dev.consort.wire.types.ResultColumn;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends rows as {@code COPY … TO STDOUT} does. */
public final class CopyWriter implements Consumer<@Nullable String[]> {
  static final byte[] SIGNATURE = "PGCOPY\n\377\r\n\0".getBytes(StandardCharsets.ISO_8859_1);

  private static final String CONTROLS = "\b\f\n\r\t\13";

  private final ServerOutput output;
  private final List<ResultColumn> columns;
  private final CopyOptions options;

  /** Clients expect a binary copy's header in the message of its first row. */
  private byte[] header = Arrays.copyOf(SIGNATURE, SIGNATURE.length + 2 * Integer.BYTES);

  public CopyWriter(ServerOutput output, List<ResultColumn> columns, CopyOptions options) {
    this.output = output;
    this.columns = columns;
    this.options = options;
    output.startCopy(false, options.layout() == Layout.BINARY, columns.size());
    if (options.hasHeader() && options.layout() != Layout.BINARY) {
      accept(columns.stream().map(ResultColumn::name).toArray(String[]::new));
    }
  }

  @Override
  public void accept(@Nullable String[] row) {
    if (options.layout() == Layout.BINARY) {
      output.copyRow(header, row, columns);
      header = new byte[0];
      return;
    }
    StringJoiner line = new StringJoiner(String.valueOf(options.delimiter()), "", "\n");
    for (String cell : row) {
      line.add(
          cell == null
              ? options.nullText()
              : options.layout() == Layout.CSV ? quoted(cell) : escaped(cell));
    }
    output.copyData(line.toString().getBytes(StandardCharsets.UTF_8));
  }

  public void finish() {
    if (options.layout() == Layout.BINARY) {
      output.copyData(
          ByteBuffer.allocate(header.length + Short.BYTES)
              .put(header)
              .putShort((short) -1)
              .array());
    }
    output.signal(ServerOutput.Signal.COPY_DONE);
  }

  private String quoted(String cell) {
    char quote = options.quote();
    boolean needsQuotes =
        cell.equals(options.nullText())
            || (columns.size() == 1 && cell.equals("\\."))
            || cell.chars()
                .anyMatch(
                    it -> it == options.delimiter() || it == quote || it == '\n' || it == '\r');
    if (!needsQuotes) {
      return cell;
    }
    StringBuilder text = new StringBuilder().append(quote);
    for (int at = 0; at < cell.length(); at++) {
      char next = cell.charAt(at);
      if (next == quote || next == options.escape()) {
        text.append(options.escape());
      }
      text.append(next);
    }
    return text.append(quote).toString();
  }

  private String escaped(String cell) {
    StringBuilder text = new StringBuilder();
    for (int at = 0; at < cell.length(); at++) {
      char next = cell.charAt(at);
      int control = CONTROLS.indexOf(next);
      if (control >= 0 || next == '\\' || next == options.delimiter()) {
        text.append('\\');
      }
      text.append(control >= 0 ? "bfnrtv".charAt(control) : next);
    }
    return text.toString();
  }
}
