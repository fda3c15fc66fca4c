package dev.consort.join.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.join.JoinRow;
import java.io.OutputStreamWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints through a {@link RowWriter}, for the formats that need to see whole rows. */
final class RowPrinter implements Printer {
  /** Stands before every text, so that null can be stored as no text at all. */
  private static final String PRESENT = "'";

  private final FileJoin.Destination destination;
  private @Nullable RowWriter writer;
  private boolean unflushed;

  RowPrinter(FileJoin.Destination destination) {
    this.destination = destination;
  }

  @Override
  public String spell(@Nullable String cell, boolean isLiteral) {
    return cell == null ? "" : PRESENT + cell;
  }

  @Override
  public void start(List<String> columns) {
    OutputFormat format = destination.format();
    writer =
        format == OutputFormat.XLSX
            ? format.open(destination.out(), columns)
            : format.open(
                new OutputStreamWriter(destination.out(), UTF_8), columns, destination.terminal());
  }

  @Override
  public void print(JoinRow left, JoinRow right) {
    List<@Nullable String> cells = new ArrayList<>();
    unpack(left, cells);
    unpack(right, cells);
    requireNonNull(writer).write(cells);
    unflushed = true;
  }

  /** A table's first flush fixes its widths, so that waits for some rows. */
  @Override
  public void flush() {
    if (unflushed) {
      requireNonNull(writer).flush();
      unflushed = false;
    }
  }

  @Override
  public void finish() {
    requireNonNull(writer).close();
  }

  private static void unpack(JoinRow row, List<@Nullable String> cells) {
    for (int start = row.payloadStart(); start < row.payloadEnd(); ) {
      int end = Payload.endOfText(row.bytes(), start);
      cells.add(start == end ? null : new String(row.bytes(), start + 1, end - start - 1, UTF_8));
      start = end + 1;
    }
  }
}
