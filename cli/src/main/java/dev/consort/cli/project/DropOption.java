package dev.consort.cli.project;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** {@code --drop}, for {@code sync} and {@code plan}. */
final class DropOption {
  @Option(
      names = "--drop",
      paramLabel = "SOURCE",
      split = ",",
      description = "Discard the rows of this kept source.")
  List<String> sources = new ArrayList<>();
}
