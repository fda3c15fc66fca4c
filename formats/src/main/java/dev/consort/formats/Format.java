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
          case "xlsx", "xlsm" -> XLSX;
          case "parquet" -> PARQUET;
          case "xml" -> XML;
          default -> null;
        });
  }

  /** The format that a file's extension names, looking past {@code .gz}. */
  public static Optional<Format> ofFile(String file) {
    return named(extension(file));
  }

  /** What to do about a file that was read as text, and is not. */
  static String helpIfNotText(String file) {
    String encoding =
        "name the file's encoding with the `encoding` option, such as windows-1252 or utf-16le";
    return switch (extension(file)) {
      case "xls", "xlsb", "ods", "numbers" -> "save this kind of workbook as xlsx or CSV";
      case "zip", "7z", "bz2", "xz", "zst", "tar", "tgz" -> "unpack it: only gzip is read as it is";
      default ->
          ofFile(file).isPresent()
              ? encoding
              : encoding + "; or if it is not text, its kind with the `format` option";
    };
  }

  private static String extension(String file) {
    String name = file.toLowerCase(Locale.ROOT);
    if (name.endsWith(".gz")) {
      name = name.substring(0, name.length() - ".gz".length());
    }
    int dot = name.lastIndexOf('.');
    return dot < 0 ? "" : name.substring(dot + 1);
  }
}
