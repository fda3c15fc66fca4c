package dev.consort.benchmarks.join;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The progressive join's three experiments. */
@Command(name = "join", description = "The progressive join on slow feeds and on local files.")
public final class JoinSuite implements Callable<Integer> {
  enum Experiment {
    FEEDS,
    FILES,
    HEAP
  }

  @Parameters(paramLabel = "EXPERIMENT", description = "feeds, files or heap (default: all).")
  @Nullable List<Experiment> experiments;

  @Option(names = "--rows", description = "Rows on the left (default: ${DEFAULT-VALUE}).")
  int rows = 1_000_000;

  @Option(
      names = "--items",
      split = ",",
      description = "For files, right rows to a left one (default: 1,5).")
  List<Integer> items = List.of(1, 5);

  @Option(names = "--to-end", description = "Do not stop the longer feeds at half time.")
  boolean toEnd;

  @Option(names = "--runs", description = "Timed runs on files (default: ${DEFAULT-VALUE}).")
  int runs = 5;

  @Option(names = "--plots", paramLabel = "DIR", description = "Write the feeds' plots here.")
  @Nullable Path plots;

  @Override
  public Integer call() throws Exception {
    for (Experiment experiment : experiments == null ? List.of(Experiment.values()) : experiments) {
      switch (experiment) {
        case FEEDS -> SlowFeeds.run(rows, toEnd, plots);
        case FILES -> LocalFiles.run(rows, items, runs);
        case HEAP -> FixedHeap.run(rows);
      }
    }
    return 0;
  }
}
