package dev.consort.project.sources;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.formats.FormatException;
import dev.consort.formats.Header;
import dev.consort.formats.Input;
import dev.consort.formats.Printable;
import dev.consort.formats.ReadOptions;
import dev.consort.formats.RecordReader;
import dev.consort.formats.WantedColumn;
import dev.consort.project.sources.ParquetFile.Field;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads Parquet through DuckDB. Values leave it as exact text, to be typed as any other cells are,
 * because DuckDB's own casts round silently.
 */
final class ParquetReader implements RecordReader {
  /** Where a cell comes from: a field of the file and the SQL for its text, or a folder's name. */
  private record Origin(@Nullable Field field, String sql, @Nullable String constant) {}

  private final String name;
  private final ReadOptions options;
  private final List<String> columns;
  private final ParquetFile file;
  private final List<Origin> origins = new ArrayList<>();
  private final ResultSet rows;
  private long row;

  ParquetReader(
      Input input, ReadOptions options, List<WantedColumn> wanted, List<Column> declared) {
    this.options = options;
    name = input.name();
    columns = wanted.stream().map(WantedColumn::name).toList();
    file = new ParquetFile(input.path().orElseThrow(), name);
    try {
      findColumns(wanted, declared);
      rows = select();
    } catch (RuntimeException failure) {
      file.close();
      throw failure;
    }
  }

  @Override
  public List<String> columns() {
    return columns;
  }

  @Override
  public @Nullable String @Nullable [] next() {
    try {
      if (!rows.next()) {
        return null;
      }
      row++;
      @Nullable String[] record = new String[origins.size()];
      for (int i = 0; i < record.length; i++) {
        Field field = origins.get(i).field();
        String text = field == null ? origins.get(i).constant() : rows.getString(i + 1);
        record[i] =
            text != null && field != null && field.isWideDecimal()
                ? WideDecimals.text(text, field.scale())
                : text;
      }
      return options.withNulls(record);
    } catch (SQLException failure) {
      throw blame(failure);
    }
  }

  @Override
  public FormatException errorAt(int cell, String problem, @Nullable String help) {
    return new FormatException(problem, name, row, 0, help);
  }

  @Override
  public long line() {
    return row;
  }

  /** A folder's name was written by a program, so no local spelling of numbers applies there. */
  @Override
  public boolean isLiteral(int cell) {
    Field field = origins.get(cell).field();
    return field == null || !(field.type().equals("VARCHAR") || field.type().equals("BLOB"));
  }

  @Override
  public void close() {
    file.close();
  }

  private void findColumns(List<WantedColumn> wanted, List<Column> declared) {
    List<Field> fields = file.fields();
    List<String> names = new ArrayList<>(fields.stream().map(Field::name).toList());
    Map<String, Optional<String>> folders = PartitionFolders.columns(name);
    folders.keySet().removeAll(names);
    names.addAll(folders.keySet());
    int[] positions = new Header(names, name, 0).positions(wanted);
    boolean hasWideDecimals = false;
    for (int i = 0; i < positions.length; i++) {
      if (positions[i] < fields.size()) {
        Field field = fields.get(positions[i]);
        hasWideDecimals |= field.isWideDecimal();
        origins.add(
            new Origin(field, text(field, "#" + (positions[i] + 1), declared.get(i).type()), null));
      } else {
        Optional<String> value = folders.getOrDefault(names.get(positions[i]), Optional.empty());
        origins.add(new Origin(null, "NULL", value.orElse(null)));
      }
    }
    if (hasWideDecimals) {
      file.exposeWideDecimals();
    }
  }

  /** The SQL for a value's exact text. */
  private String text(Field field, String value, Type declared) {
    if (field.isNested()) {
      String inexact = field.inexactPart();
      if (inexact != null) {
        throw new FormatException(
            "column %s cannot be read exactly: it is nested, and holds %s"
                .formatted(Printable.excerpt(field.name()), inexact),
            name,
            "write its parts as columns of their own");
      }
      return "CAST(to_json(%s) AS VARCHAR)".formatted(value);
    }
    if (field.type().equals("BLOB") && declared.equals(Type.BYTEA)) {
      return "'\\x' || hex(%s)".formatted(value);
    }
    if (field.isWideDecimal()) {
      return "hex(%s)".formatted(value);
    }
    if (field.stored().equals("INT96")) {
      return "struct_extract(%1$s, 'date') || ' ' || struct_extract(%1$s, 'time')".formatted(value);
    }
    // A float is printed with the fewest digits that tell it from its neighbours, not with its own.
    boolean isFloat = field.type().equals("FLOAT") || field.type().equals("DOUBLE");
    if (isFloat && declared.kind() == Type.Kind.FLOAT) {
      return "CAST(CAST(%s AS DOUBLE) AS VARCHAR)".formatted(value);
    }
    if (isFloat && (declared.kind() == Type.Kind.INT || declared.kind() == Type.Kind.DECIMAL)) {
      return "if(%1$s = trunc(%1$s) AND abs(%1$s) < 1e38, %1$s::HUGEINT::VARCHAR, %1$s::VARCHAR)"
          .formatted(value);
    }
    return "CAST(%s AS VARCHAR)".formatted(value);
  }

  private ResultSet select() {
    try {
      return file.select(String.join(", ", origins.stream().map(Origin::sql).toList()));
    } catch (SQLException failure) {
      throw blame(failure);
    }
  }

  /** DuckDB names no column, and in a stream of rows not even a cause, so each is tried alone. */
  private FormatException blame(SQLException failure) {
    for (Origin origin : origins) {
      Field field = origin.field();
      if (field == null) {
        continue;
      }
      try {
        file.probe(origin.sql());
      } catch (SQLException cause) {
        var fault =
            new FormatException(
                "cannot read column %s, whose encodings are %s: %s"
                    .formatted(
                        Printable.excerpt(field.name()),
                        file.encodings(field),
                        ParquetFile.reason(cause)),
                name,
                "leave the column out, or write the file again with its writer's default settings");
        fault.initCause(cause);
        return fault;
      }
    }
    return file.unreadable(failure);
  }
}
