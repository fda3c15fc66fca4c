package dev.consort.formats;

import java.util.Locale;
import java.util.Optional;

/** The kinds of file. {@link Records} leaves Parquet and XML to readers in other modules. */
public enum Format {
  CSV,
  TSV,
  JSONL,
  XLSX,
  PARQUET,
  XML;

  /** The format that an option value or an extension names. */
  public static Optional<Format> named(String name) {
    return Optional.ofNullable(
        switch (name.toLowerCase(Locale.ROOT)) {
          case "csv" -> CSV;
          case "tsv", "tab" -> TSV;
          case "jsonl", "ndjson", "json" -> JSONL;
          case "xlsx" -> XLSX;
          case "parquet" -> PARQUET;
          case "xml" -> XML;
          default -> null;
        });
  }

  /** The format that a file's extension names, looking past {@code .gz}. */
  public static Optional<Format> ofFile(String file) {
    String name = file.toLowerCase(Locale.ROOT);
    if (name.endsWith(".gz")) {
      name = name.substring(0, name.length() - ".gz".length());
    }
    int dot = name.lastIndexOf('.');
    return dot < 0 ? Optional.empty() : named(name.substring(dot + 1));
  }
}
