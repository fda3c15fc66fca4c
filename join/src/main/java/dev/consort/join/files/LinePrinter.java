package dev.consort.join.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.formats.Printable;
import dev.consort.formats.output.JsonLiteral;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.Values;
import dev.consort.join.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints CSV, TSV or JSON by copying bytes: the spelled cells, and the punctuation around them. */
final class LinePrinter implements Printer {
  private static final int BLOCK = 1 << 16;

  private final FileJoin.Destination destination;
  private final boolean json;
  private final char separator;

  /** What stands before each cell, and lastly what ends the line. */
  private byte[][] punctuation = {};

  private int punctuationLength;
  private byte[] block = new byte[2 * BLOCK];
  private int length;

  LinePrinter(FileJoin.Destination destination) {
    this.destination = destination;
    json = destination.format() == OutputFormat.JSON;
    separator = destination.format() == OutputFormat.TSV ? '\t' : ',';
  }

  @Override
  public String spell(@Nullable String cell, boolean isLiteral) {
    if (json) {
      return Values.json(cell != null && isLiteral ? new JsonLiteral(cell) : cell);
    }
    if (cell == null) {
      return "";
    }
    return Values.delimited(destination.terminal() ? Printable.escape(cell) : cell, separator);
  }

  @Override
  public void start(List<String> columns) {
    punctuation = new byte[columns.size() + 1][];
    for (int i = 0; i < columns.size(); i++) {
      String before = i > 0 ? String.valueOf(separator) : json ? "{" : "";
      punctuation[i] = (json ? before + Values.json(columns.get(i)) + ":" : before).getBytes(UTF_8);
    }
    punctuation[columns.size()] = (json ? "}\n" : "\n").getBytes(UTF_8);
    punctuationLength = Arrays.stream(punctuation).mapToInt(bytes -> bytes.length).sum();
    if (!json) {
      byte[] header =
          columns.stream()
              .map(name -> spell(name, false))
              .collect(Collectors.joining(String.valueOf(separator), "", "\n"))
              .getBytes(UTF_8);
      reserve(header.length);
      copy(header, 0, header.length);
    }
  }

  @Override
  public void print(Row left, Row right) {
    reserve(punctuationLength + size(left) + size(right));
    if (json) {
      copyPunctuation(copyCells(right, copyCells(left, 0)));
    } else {
      copySeparated(left);
      copySeparated(right);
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

  private void copySeparated(Row row) {
    byte[] bytes = row.bytes();
    byte[] target = block;
    int at = length;
    for (int i = row.payloadStart(), end = row.payloadEnd(); i < end; i++) {
      target[at++] = bytes[i] == Payload.END ? (byte) separator : bytes[i];
    }
    length = at;
  }

  /** Copies a row's cells from one column on, and gives the next column. */
  private int copyCells(Row row, int firstColumn) {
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

  private static int size(Row row) {
    return row.payloadEnd() - row.payloadStart();
  }
}
