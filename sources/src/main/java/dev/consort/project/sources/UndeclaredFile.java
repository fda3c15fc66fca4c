package dev.consort.project.sources;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.formats.FileLayout;
import dev.consort.formats.Format;
import dev.consort.formats.Input;
import dev.consort.formats.RecordReader;
import dev.consort.formats.Records;
import dev.consort.formats.WantedColumn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Looks into a file that no source declares yet. A fault in the file is a {@code FormatException}.
 */
public final class UndeclaredFile {
  private UndeclaredFile() {}

  /** Options as a declaration holds them, once they have proved valid. */
  public static List<SourceFeed.Option> options(Map<String, String> values) {
    List<SourceFeed.Option> options = new ArrayList<>();
    values.forEach((name, value) -> options.add(new SourceFeed.Option(name, value, Place.NOWHERE)));
    var unused = SourceOptions.of(options);
    return options;
  }

  /** The tables that a file seems to hold. Only a workbook has more than one. */
  public static List<FileLayout> layouts(Input file, Map<String, String> given) {
    SourceOptions options = SourceOptions.of(options(given));
    if (XmlSources.isXml(file.name(), options)) {
      return List.of(new XmlGuess(file).layout(options.records().rows()));
    }
    if (options.records().formatOf(file.name()).orElse(null) != Format.PARQUET) {
      return Records.layouts(file, options.records());
    }
    List<String> names =
        new ArrayList<>(parquetFields(file).stream().map(ParquetFile.Field::name).toList());
    PartitionFolders.columns(file.name()).keySet().stream()
        .filter(key -> !names.contains(key))
        .toList()
        .forEach(names::add);
    return List.of(new FileLayout(Format.PARQUET, "", Map.of(), Map.of(), names, List.of()));
  }

  /** By heading, the types that a file gives its own columns, where Consort has their like. */
  public static Map<String, Type> statedTypes(Input file, FileLayout layout) {
    Map<String, Type> types = new LinkedHashMap<>();
    switch (layout.format()) {
      case PARQUET ->
          parquetFields(file)
              .forEach(field -> type(field).ifPresent(type -> types.put(field.name(), type)));
      case NTRIPLES, TURTLE, RDFXML ->
          layout.headings().forEach(name -> types.put(name, Type.TEXT));
      case CSV, TSV, JSON, JSONL, XLSX, XML -> {}
    }
    return types;
  }

  /** The cells under some headings, as text. */
  public static RecordReader open(Input file, Map<String, String> options, List<String> headings) {
    return Readers.open(
        file,
        SourceOptions.of(options(options)),
        headings.stream().map(heading -> new WantedColumn(heading, heading)).toList(),
        headings.stream().map(heading -> new Column(heading, Type.TEXT)).toList());
  }

  private static List<ParquetFile.Field> parquetFields(Input file) {
    try (var parquet = new ParquetFile(file.path().orElseThrow(), file.name())) {
      return parquet.fields();
    }
  }

  private static Optional<Type> type(ParquetFile.Field field) {
    if (field.isNested()) {
      return Optional.of(Type.TEXT);
    }
    if (field.precision() > 0) {
      return field.isWideDecimal()
          ? Optional.empty()
          : Optional.of(Type.decimal(field.precision(), field.scale()));
    }
    return Optional.ofNullable(
        switch (field.type().replaceFirst("^TIMESTAMP.*", "TIMESTAMP")) {
          case "VARCHAR", "BLOB", "JSON", "UUID" -> Type.TEXT;
          case "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "UTINYINT", "USMALLINT", "UINTEGER" ->
              Type.INT;
          case "FLOAT", "DOUBLE" -> Type.FLOAT;
          case "BOOLEAN" -> Type.BOOL;
          case "DATE" -> Type.DATE;
          case "TIMESTAMP" -> Type.TIMESTAMP;
          default -> null;
        });
  }
}
