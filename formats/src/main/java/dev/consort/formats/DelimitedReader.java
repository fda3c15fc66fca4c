package dev.consort.formats;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads CSV and TSV. The header is the first line that has the wanted columns. */
final class DelimitedReader implements RecordReader {
  private static final List<Character> USUAL_SEPARATORS = List.of(',', '\t', ';', '|');

  private final Lines lines;
  private final ReadOptions options;
  private final DelimitedRecord cells;
  private final Selection.Layout layout;
  private final int width;

  /** The lines stand at the first that is not blank. */
  DelimitedReader(Lines lines, char likelySeparator, ReadOptions options, Selection selection) {
    this.lines = lines;
    this.options = options;
    List<Character> separators = new ArrayList<>(USUAL_SEPARATORS);
    separators.remove((Character) likelySeparator);
    separators.add(0, likelySeparator);
    if (options.separator() != null) {
      separators = List.of(options.separator());
    }
    if (options.header()) {
      cells = findHeader(separators, selection);
      layout = selection.byName(header(cells));
    } else {
      cells = findFirstRecord(separators, selection);
      layout = selection.byPosition(cells.count());
      lines.repeat();
    }
    width = cells.count();
    cells.adoptShape();
  }

  @Override
  public List<String> columns() {
    return layout.names;
  }

  @Override
  public @Nullable String @Nullable [] next() {
    do {
      if (!lines.next()) {
        return null;
      }
      cells.split();
    } while (cells.isBlank());
    if (cells.count() != width) {
      throw ragged();
    }
    int[] positions = layout.positions;
    String nullText = options.nullText();
    @Nullable String[] record = new String[positions.length];
    for (int i = 0; i < positions.length; i++) {
      String text = cells.text(positions[i]);
      record[i] = nullText != null && nullText.equals(text) ? null : text;
    }
    return record;
  }

  @Override
  public FormatException errorAt(int cell, String problem, @Nullable String help) {
    return lines.error(cells.offset(layout.positions[cell]), problem, help);
  }

  @Override
  public long line() {
    return lines.line();
  }

  @Override
  public void close() {
    lines.close();
  }

  private FormatException ragged() {
    boolean tooMany = cells.count() > width;
    String surplusHelp =
        width == 1
            ? "if each line is one cell, as with a decimal comma, set the option `separator` to \"\\t\""
            : "put quotes around a cell that holds the separator, or name them with the `quote` option";
    return lines.error(
        tooMany ? cells.offset(width) : lines.length(),
        "this record has %d %s, but the %s has %d"
            .formatted(
                cells.count(),
                cells.count() == 1 ? "cell" : "cells",
                options.header() ? "header" : "first",
                width),
        tooMany
            ? surplusHelp
            : "write a separator for each empty cell, and check that the file is not cut short");
  }

  private DelimitedRecord findHeader(List<Character> separators, Selection selection) {
    Header best = null;
    FormatException malformed = null;
    int records = 0;
    do {
      for (char separator : separators) {
        var candidate = new DelimitedRecord(lines, separator, options.quote());
        FormatException fault = trySplit(candidate);
        if (fault != null) {
          malformed = records == 0 && malformed == null ? fault : malformed;
        } else if (!candidate.isBlank()) {
          Header header = header(candidate);
          if (selection.isMetBy(header, best)) {
            return candidate;
          }
          best = selection.closer(best, header);
        }
      }
      lines.shrink(0);
    } while (++records <= Selection.MAX_TITLE_RECORDS && lines.next());
    if (best != null && (malformed == null || !best.isTitle())) {
      best.requireAll(selection.wanted());
    }
    throw malformed == null ? Records.empty(lines.file()) : malformed;
  }

  private DelimitedRecord findFirstRecord(List<Character> separators, Selection selection) {
    int needed = selection.keepsOthers() ? 2 : selection.wanted().size();
    for (char separator : separators) {
      var candidate = new DelimitedRecord(lines, separator, options.quote());
      if (trySplit(candidate) == null && candidate.count() >= needed) {
        return candidate;
      }
    }
    var likely = new DelimitedRecord(lines, separators.get(0), options.quote());
    lines.shrink(0);
    likely.split();
    if (!selection.keepsOthers()) {
      throw lines.error(
          0,
          "expected " + needed + " cells, but this record has " + likely.count(),
          "name the character between cells with the `separator` option");
    }
    return likely;
  }

  private @Nullable FormatException trySplit(DelimitedRecord candidate) {
    lines.shrink(0);
    try {
      candidate.split();
      return null;
    } catch (FormatException malformed) {
      if (malformed.getCause() != null) {
        throw malformed;
      }
      return malformed;
    }
  }

  private Header header(DelimitedRecord split) {
    return new Header(split.texts(), lines.file(), lines.line());
  }
}
