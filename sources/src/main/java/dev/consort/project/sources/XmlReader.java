package dev.consort.project.sources;

import dev.consort.broker.message.Message;
import dev.consort.broker.message.MessageException;
import dev.consort.broker.message.MessageLimits;
import dev.consort.broker.message.MessageParser;
import dev.consort.broker.message.NodeKind;
import dev.consort.broker.split.Cells;
import dev.consort.broker.split.SplitPath;
import dev.consort.broker.split.Splitter;
import dev.consort.formats.FormatException;
import dev.consort.formats.Header;
import dev.consort.formats.Input;
import dev.consort.formats.RecordReader;
import dev.consort.formats.WantedColumn;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Streams XML through the broker's engine, a record for each element that {@code rows} selects. A
 * column without a path is the child element or attribute of its name, matched as a header is.
 */
final class XmlReader implements RecordReader {
  private static final int BY_NAME = -1;
  private static final int ROW_ELEMENT = 1;
  private static final int MOST_NAMES_KEPT = 1000;

  private final String file;
  private final List<WantedColumn> wanted;
  private final @Nullable String nullText;
  private final Cells cells = new Cells();
  private final int[] paths;
  private final int[] lines;

  /** The columns that each name in the file fills, and those that no name has filled yet. */
  private final Map<String, List<Integer>> columnsByName = new LinkedHashMap<>();

  private final Set<Integer> neverSeen = new LinkedHashSet<>();
  private final boolean anyByName;
  private final InputStream stream;
  private final Splitter rows;
  private int rowLine;

  XmlReader(Input input, SourceOptions options, List<WantedColumn> wanted) {
    this.file = input.name();
    this.wanted = wanted;
    nullText = options.records().nullText();
    SplitPath path = options.rows();
    if (path == null) {
      throw new FormatException(XmlSources.NO_ROWS, file, XmlSources.ROWS_HELP);
    }
    lines = new int[wanted.size()];
    paths = IntStream.range(0, wanted.size()).map(this::prepare).toArray();
    anyByName = !neverSeen.isEmpty();
    stream = input.open();
    try {
      rows = new Splitter(stream, path, new MessageParser(MessageLimits.DEFAULT), true);
    } catch (MessageException malformed) {
      close();
      throw fault(malformed);
    }
  }

  private int prepare(int cell) {
    WantedColumn column = wanted.get(cell);
    if (column.at() == null) {
      neverSeen.add(cell);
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
          return withNulls(record);
        }
      }
    } catch (MessageException malformed) {
      throw fault(malformed);
    }
    if (rowLine > 0 && !neverSeen.isEmpty()) {
      String name = wanted.get(neverSeen.iterator().next()).name();
      throw new FormatException(
          "no row has an element or attribute named `" + name + "`",
          file,
          "the rows have %s; a column with a path, as in `at \"%s\"`, may be absent"
              .formatted(columnsByName.keySet().stream().limit(12).toList(), name));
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
        for (Cells.Cell found :
            paths[cell] == BY_NAME ? List.<Cells.Cell>of() : cells.read(paths[cell])) {
          store(record, cell, found.text(), found.line());
        }
      } catch (MessageException failed) {
        throw errorAt(cell, XmlSources.inColumn(wanted.get(cell).name(), failed), null);
      }
    }
    for (int node = ROW_ELEMENT + 1; anyByName && node < row.size(); node = row.end(node)) {
      if (row.kind(node) == NodeKind.ELEMENT || row.kind(node) == NodeKind.ATTRIBUTE) {
        for (int cell : columnsNamed(row.name(node).local())) {
          store(record, cell, row.value(node), row.line(node));
        }
      }
    }
    return record;
  }

  private List<Integer> columnsNamed(String name) {
    List<Integer> columns = columnsByName.get(name);
    if (columns == null) {
      String key = Header.key(name);
      columns =
          IntStream.range(0, paths.length)
              .filter(i -> paths[i] == BY_NAME && Header.key(wanted.get(i).name()).equals(key))
              .boxed()
              .toList();
      columns.forEach(neverSeen::remove);
      if (columnsByName.size() < MOST_NAMES_KEPT) {
        columnsByName.put(name, columns);
      }
    }
    return columns;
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

  private @Nullable String[] withNulls(@Nullable String[] record) {
    for (int cell = 0; cell < record.length; cell++) {
      record[cell] = Objects.equals(record[cell], nullText) ? null : record[cell];
    }
    return record;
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
