package dev.consort.cli.project;

import dev.consort.formats.output.OutputFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --format} and {@code --json}, for the commands that print rows. */
public final class FormatOption {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table, csv, tsv, json, xlsx or parquet.")
  @Nullable OutputFormat format;

  @Option(names = "--json", description = "The same as --format json: one object per line.")
  boolean json;

  public OutputFormat or(OutputFormat usual) {
    return json ? OutputFormat.JSON : Objects.requireNonNullElse(format, usual);
  }
}
