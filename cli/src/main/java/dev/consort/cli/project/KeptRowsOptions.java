package dev.consort.cli.project;

import dev.consort.project.WriteOptions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** What may be discarded or moved, for {@code sync} and {@code plan}. */
final class KeptRowsOptions {
  @Option(
      names = "--drop",
      paramLabel = "SOURCE",
      split = ",",
      description = "Discard the rows of this kept source.")
  List<String> dropped = new ArrayList<>();

  @Option(
      names = "--rename",
      paramLabel = "OLD=NEW",
      description = "Carry a kept source's rows over to its new name.")
  Map<String, String> renamed = new LinkedHashMap<>();

  @Option(
      names = "--overwrite",
      description = "Replace a program that another checkout has synced.")
  boolean overwrite;

  WriteOptions addTo(WriteOptions options) {
    return options.dropping(dropped).renaming(renamed).overwriting(overwrite);
  }
}
