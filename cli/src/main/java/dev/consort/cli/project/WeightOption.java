package dev.consort.cli.project;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** {@code --weight}, for the commands that evaluate a measure. */
final class WeightOption {
  @Option(
      names = "--weight",
      paramLabel = "SOURCE.COLUMN",
      description =
          "The column that holds the values of a source's rows. Repeat it for each source.")
  List<String> columns = new ArrayList<>();
}
