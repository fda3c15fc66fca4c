package dev.consort.project.sources;

import dev.consort.algebra.Column;
import dev.consort.formats.Format;
import dev.consort.formats.Input;
import dev.consort.formats.RecordReader;
import dev.consort.formats.Records;
import dev.consort.formats.WantedColumn;
import java.util.List;

/** Picks a file's reader. Those here need another module, and {@link Records} has the rest. */
final class Readers {
  private Readers() {}

  static RecordReader open(
      Input input, SourceOptions options, List<WantedColumn> wanted, List<Column> declared) {
    if (options.records().formatOf(input.name()).orElse(null) == Format.PARQUET) {
      return new ParquetReader(input, options.records(), wanted, declared);
    }
    return XmlSources.isXml(input.name(), options)
        ? new XmlReader(input, options, wanted)
        : Records.open(input, options.records(), wanted);
  }
}
