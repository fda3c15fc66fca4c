package dev.consort.formats;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The kinds of file. {@link Records} leaves Parquet and XML to readers in other modules. */
public enum Format {
  CSV("csv"),
  TSV("tsv tab"),
  JSONL("jsonl ndjson"),
  JSON("json geojson"),
  XLSX("xlsx xlsm"),
  PARQUET("parquet"),
  XML("xml"),
  NTRIPLES("ntriples nt"),
  TURTLE("turtle ttl"),
  RDFXML("rdfxml rdf owl");

  /** Its name and its extensions, with spaces between them. */
  private final String names;

  Format(String names) {
    this.names = names;
  }

  /** How the {@code format} option names it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether the lines that errors name are lines of text, which can be shown. */
  public boolean hasLines() {
    return switch (this) {
      case CSV, TSV, JSONL, JSON, XML, NTRIPLES, TURTLE, RDFXML -> true;
      case XLSX, PARQUET -> false;
    };
  }

  /** The format that an option value or an extension names. */
  public static Optional<Format> named(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return Arrays.stream(values())
        .filter(format -> List.of(format.names.split(" ")).contains(lower))
        .findFirst();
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
