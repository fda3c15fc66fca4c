package dev.consort.project.sources;

import dev.consort.formats.Format;
import dev.consort.formats.Header;
import dev.consort.formats.Input;
import dev.consort.formats.RecordReader;
import dev.consort.formats.Records;
import dev.consort.formats.WantedColumn;
import java.util.Collections;
import java.util.List;

/** Picks a file's reader. Those here need another module, and {@link Records} has the rest. */
final class Readers {
  private Readers() {}

  static RecordReader open(Input input, SourceOptions options, List<WantedColumn> wanted) {
    String name = input.name();
    if (options.records().formatOf(name).orElse(null) == Format.PARQUET) {
      return new ParquetReader(input.path().orElseThrow(), name, toldApart(wanted));
    }
    return XmlSources.isXml(name, options)
        ? new XmlReader(input, options, wanted)
        : Records.open(input, options.records(), toldApart(wanted));
  }

  /** In a header, columns such as {@code a_b} and {@code ab} differ only by exact spelling. */
  private static List<WantedColumn> toldApart(List<WantedColumn> wanted) {
    List<String> keys = wanted.stream().map(column -> Header.key(column.heading())).toList();
    return wanted.stream()
        .map(
            column ->
                Collections.frequency(keys, Header.key(column.heading())) > 1
                    ? new WantedColumn(column.name(), column.heading())
                    : column)
        .toList();
  }
}
