package dev.consort.formats.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;

/** The forms in which rows are printed. */
public enum OutputFormat {
  TABLE,
  CSV,
  TSV,
  JSON,

  /** A workbook, which is whole only once closed, and needs a stream of bytes. */
  XLSX,

  /** Parquet needs types and a database, so it is written by the command line and not here. */
  PARQUET;

  public boolean isText() {
    return this != XLSX && this != PARQUET;
  }

  /** Starts writing rows with these columns, in UTF-8. */
  public RowWriter open(OutputStream out, List<String> columns) {
    return this == XLSX
        ? new XlsxWriter(out, columns)
        : open(new OutputStreamWriter(out, UTF_8), columns);
  }

  public RowWriter open(Writer out, List<String> columns) {
    return open(out, columns, false);
  }

  /** On a terminal, CSV and TSV too spell out control characters; elsewhere they are exact. */
  public RowWriter open(Writer out, List<String> columns, boolean terminal) {
    return switch (this) {
      case TABLE -> new TableWriter(out, columns);
      case CSV -> new DelimitedWriter(out, columns, ',', terminal);
      case TSV -> new DelimitedWriter(out, columns, '\t', terminal);
      case JSON -> new JsonWriter(out, columns);
      case XLSX, PARQUET -> throw new IllegalArgumentException(this + " cannot be written as text");
    };
  }
}
