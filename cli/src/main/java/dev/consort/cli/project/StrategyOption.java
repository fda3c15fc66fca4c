package dev.consort.cli.project;

import dev.consort.algebra.plan.Strategy;
import dev.consort.cli.terminal.Progress;
import dev.consort.project.WriteOptions;
import picocli.CommandLine.Option;

/** {@code --strategy}, for the commands that write and for {@code plan}. */
final class StrategyOption {
  @Option(
      names = "--strategy",
      paramLabel = "HOW",
      description =
          "auto (default) chooses by cost; incremental maintains all that it can;"
              + " recompute rebuilds whatever the change reaches.")
  Strategy strategy = Strategy.AUTO;

  WriteOptions options(Progress progress) {
    return WriteOptions.of(strategy).reportingTo(progress::now);
  }
}
