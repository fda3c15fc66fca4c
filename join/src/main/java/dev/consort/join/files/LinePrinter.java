package dev.consort.join.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.formats.Printable;
import dev.consort.formats.output.JsonLiteral;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.ValueSpelling;
import dev.consort.join.JoinRow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints CSV or JSON by copying bytes: the spelled cells, and the punctuation around them. */
final class LinePrinter implements Printer {
  private static final int BLOCK = 1 << 16;
  private static final char SEPARATOR = ',';

  /** A row of one null, which as a blank line would be skipped by whoever reads it. */
  private static final byte[] LONE_NULL = "\"\"\n".getBytes(UTF_8);

  private final FileJoin.Destination destination;
  private final boolean json;

  /** In JSON, what stands before each cell, and lastly what ends the line. */
  private byte[][] punctuation = {};

  private int punctuationLength;
  private byte[] block = new byte[2 * BLOCK];
  private int length;

  LinePrinter(FileJoin.Destination destination) {
    this.destination = destination;
    json = destination.format() == OutputFormat.JSON;
  }

  @Override
  public String spell(@Nullable String cell, boolean isLiteral) {
    if (json) {
      return ValueSpelling.json(cell != null && isLiteral ? new JsonLiteral(cell) : cell);
    }
    if (cell == null) {
      return "";
    }
    return ValueSpelling.delimited(
        destination.terminal() ? Printable.escape(cell) : cell, SEPARATOR);
  }

  @Override
  public byte endOfCell() {
    return json ? Payload.END : (byte) SEPARATOR;
  }

  @Override
  public boolean takesPlainLines() {
    return !json && !destination.terminal();
  }

  @Override
  public void start(List<String> columns) {
    if (json) {
      punctuation = new byte[columns.size() + 1][];
      for (int i = 0; i < columns.size(); i++) {
        punctuation[i] =
            ((i == 0 ? "{" : ",") + ValueSpelling.json(columns.get(i)) + ":").getBytes(UTF_8);
      }
      punctuation[columns.size()] = "}\n".getBytes(UTF_8);
      punctuationLength = Arrays.stream(punctuation).mapToInt(bytes -> bytes.length).sum();
    } else {
      byte[] header =
          columns.stream()
              .map(name -> spell(name, false))
              .collect(Collectors.joining(String.valueOf(SEPARATOR), "", "\n"))
              .getBytes(UTF_8);
      reserve(header.length);
      copy(header, 0, header.length);
    }
  }

  @Override
  public void print(JoinRow left, JoinRow right) {
    reserve(punctuationLength + size(left) + size(right) + LONE_NULL.length);
    if (json) {
      copyPunctuation(copyCells(right, copyCells(left, 0)));
    } else if (size(left) + size(right) == 1) {
      copy(LONE_NULL, 0, LONE_NULL.length);
    } else {
      copy(left.bytes(), left.payloadStart(), left.payloadEnd());
      copy(right.bytes(), right.payloadStart(), right.payloadEnd());
      block[length - 1] = '\n';
    }
    if (length >= BLOCK) {
      flush();
    }
  }

  @Override
  public void flush() {
    try {
      if (length > 0) {
        destination.out().write(block, 0, length);
        destination.out().flush();
        length = 0;
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public void finish() {
    flush();
  }

  /** Copies a row's cells from one column on, and gives the next column. */
  private int copyCells(JoinRow row, int firstColumn) {
    int column = firstColumn;
    for (int start = row.payloadStart(), stop = row.payloadEnd(); start < stop; ) {
      int end = Payload.endOfText(row.bytes(), start);
      copyPunctuation(column++);
      copy(row.bytes(), start, end);
      start = end + 1;
    }
    return column;
  }

  private void copyPunctuation(int column) {
    copy(punctuation[column], 0, punctuation[column].length);
  }

  private void copy(byte[] bytes, int start, int end) {
    System.arraycopy(bytes, start, block, length, end - start);
    length += end - start;
  }

  private void reserve(int more) {
    if (length + more > block.length) {
      block = Arrays.copyOf(block, length + more);
    }
  }

  private static int size(JoinRow row) {
    return row.payloadEnd() - row.payloadStart();
  }
}
