package dev.consort.cli;

import dev.consort.cli.launch.SparkHome;
import picocli.CommandLine.Command;

@Command(description = "Print the folder that holds Spark, fetching it if need be.")
final class SparkHomeCommand extends Subcommand {
  @Override
  protected int run() {
    terminal()
        .println(
            SparkHome.of(terminal().environment(), terminal().err()::println).folder().toString());
    return Main.SUCCESS;
  }
}
