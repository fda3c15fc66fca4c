package dev.consort.project.sources;

import dev.consort.broker.message.Message;
import dev.consort.broker.message.MessageException;
import dev.consort.broker.message.MessageLimits;
import dev.consort.broker.message.MessageParser;
import dev.consort.broker.message.NodeKind;
import dev.consort.broker.message.StatedEncoding;
import dev.consort.broker.split.ElementCells;
import dev.consort.broker.split.SplitPath;
import dev.consort.broker.split.Splitter;
import dev.consort.formats.FieldNames;
import dev.consort.formats.FormatException;
import dev.consort.formats.FormatException.Kind;
import dev.consort.formats.Input;
import dev.consort.formats.ReadOptions;
import dev.consort.formats.RecordReader;
import dev.consort.formats.WantedColumn;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Streams XML through the broker's engine, a record for each element that {@code rows} selects. A
 * column without a path is the child element or attribute of its name, matched as a header is.
 */
final class XmlReader implements RecordReader {
  private static final int BY_NAME = -1;
  private static final int ROW_ELEMENT = 1;

  private final String file;
  private final List<WantedColumn> wanted;
  private final ReadOptions options;
  private final ElementCells cells = new ElementCells();
  private final int[] paths;
  private final int[] lines;

  /** The columns that have no path. {@code names} counts among these. */
  private final int[] byName;

  private final FieldNames names;
  private final InputStream stream;
  private final Splitter rows;
  private int rowLine;

  XmlReader(Input input, SourceOptions options, List<WantedColumn> wanted) {
    this.file = input.name();
    this.wanted = wanted;
    this.options = options.records();
    String path = options.records().rows();
    if (path == null) {
      throw new FormatException(XmlSources.NO_ROWS, file, XmlSources.ROWS_HELP)
          .as(Kind.NEEDS_OPTION);
    }
    lines = new int[wanted.size()];
    paths = IntStream.range(0, wanted.size()).map(this::prepare).toArray();
    byName = IntStream.range(0, paths.length).filter(cell -> paths[cell] == BY_NAME).toArray();
    names = new FieldNames(file, Arrays.stream(byName).mapToObj(wanted::get).toList());
    SplitPath elements;
    try {
      elements = new SplitPath(path);
    } catch (IllegalArgumentException invalid) {
      throw new FormatException("in the option `rows`: " + invalid.getMessage(), file, null);
    }
    stream = input.open();
    try {
      rows =
          new Splitter(
              stream,
              StatedEncoding.unlessDeclared(input.encoding()),
              elements,
              new MessageParser(MessageLimits.DEFAULT),
              true);
    } catch (MessageException malformed) {
      close();
      throw fault(malformed);
    }
  }

  private int prepare(int cell) {
    WantedColumn column = wanted.get(cell);
    if (column.at() == null) {
      return BY_NAME;
    }
    try {
      return cells.add(column.at());
    } catch (IllegalArgumentException invalid) {
      throw new FormatException(XmlSources.inColumn(column.name(), invalid), file, null);
    }
  }

  @Override
  public List<String> columns() {
    return wanted.stream().map(WantedColumn::name).toList();
  }

  @Override
  public @Nullable String @Nullable [] next() {
    try {
      for (Message row = rows.next(); row != null; row = rows.next()) {
        @Nullable String[] record = read(row);
        if (Arrays.stream(record).anyMatch(Objects::nonNull)) {
          return options.withNulls(record);
        }
      }
    } catch (MessageException malformed) {
      throw fault(malformed);
    }
    for (int column = 0; rowLine > 0 && column < byName.length; column++) {
      if (!names.wasFound(column)) {
        String name = wanted.get(byName[column]).name();
        throw new FormatException(
            "no row has an element or attribute named `" + name + "`",
            file,
            "the rows have %s; a column with a path, as in `at \"%s\"`, may be absent"
                .formatted(names.seen().stream().limit(12).toList(), name));
      }
    }
    return null;
  }

  private @Nullable String[] read(Message row) {
    rowLine = row.line(ROW_ELEMENT);
    Arrays.fill(lines, 0);
    @Nullable String[] record = new String[paths.length];
    cells.open(row);
    for (int cell = 0; cell < paths.length; cell++) {
      try {
        for (ElementCells.Cell found :
            paths[cell] == BY_NAME ? List.<ElementCells.Cell>of() : cells.read(paths[cell])) {
          store(record, cell, found.text(), found.line());
        }
      } catch (MessageException failed) {
        throw errorAt(cell, XmlSources.inColumn(wanted.get(cell).name(), failed), null);
      }
    }
    names.startRecord();
    for (int node = ROW_ELEMENT + 1; byName.length > 0 && node < row.size(); node = row.end(node)) {
      if (row.kind(node) == NodeKind.ELEMENT || row.kind(node) == NodeKind.ATTRIBUTE) {
        offer(record, row, node);
      }
    }
    names.endRecord(rowLine);
    return record;
  }

  private void offer(@Nullable String[] record, Message row, int node) {
    String name = row.name(node).local();
    for (int column : names.columnsOf(name)) {
      boolean repeats = names.repeats(column, name);
      if (repeats || names.takes(column, name)) {
        int cell = byName[column];
        lines[cell] = repeats ? lines[cell] : 0;
        store(record, cell, row.value(node), row.line(node));
      }
    }
  }

  private void store(@Nullable String[] record, int cell, String text, int line) {
    boolean again = lines[cell] > 0;
    lines[cell] = line;
    if (again) {
      WantedColumn column = wanted.get(cell);
      throw errorAt(
          cell,
          "this row has more than one value for column `" + column.name() + "`",
          "take the first with `at \"(%1$s)[1]\"`, or all with `at \"string-join(%1$s, '|')\"`"
              .formatted(column.heading()));
    }
    record[cell] = text.isEmpty() ? null : text;
  }

  @Override
  public FormatException errorAt(int cell, String problem, @Nullable String help) {
    return new FormatException(problem, file, lines[cell] > 0 ? lines[cell] : rowLine, 0, help);
  }

  @Override
  public long line() {
    return rowLine;
  }

  @Override
  public void close() {
    try {
      stream.close();
    } catch (IOException failure) {
      throw FormatException.unreadable(file, 0, failure);
    }
  }

  private FormatException fault(MessageException error) {
    return new FormatException(error.reason(), file, error.line(), error.column(), null);
  }
}
