package dev.consort.benchmarks.rules;

import dev.consort.benchmarks.RatioTable;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Every time is warm: in one process, after runs that are not counted. */
@Command(
    name = "paths-and-equalities",
    description = "Shortest paths under deletion, and builds with equality rules.")
public final class PathsAndEqualitiesSuite implements Callable<Integer> {
  enum Part {
    PATHS,
    EQUALITIES
  }

  @Option(
      names = "--parts",
      split = ",",
      description = "Any of ${COMPLETION-CANDIDATES} (default: all).")
  List<Part> parts = List.of(Part.values());

  @Option(names = "--edges", description = "Of the graph (default: ${DEFAULT-VALUE}).")
  int edges = 1_000_000;

  @Option(names = "--rows", description = "Under the equalities (default: ${DEFAULT-VALUE}).")
  int rows = 100_000;

  @Option(
      names = "--engines",
      split = ",",
      description = "For the equalities: memory, embedded (default: both).")
  List<String> engines = List.of("memory", "embedded");

  @Option(names = "--runs", description = "Timed builds of each side (default: ${DEFAULT-VALUE}).")
  int runs = 5;

  @Override
  public Integer call() throws Exception {
    RatioTable table = new RatioTable("Shortest paths and equalities");
    if (parts.contains(Part.PATHS)) {
      new ShortestPaths(edges).measure(runs, table);
    }
    for (String engine : parts.contains(Part.EQUALITIES) ? engines : List.<String>of()) {
      new EqualityBuilds(rows, engine).measure(runs, table);
    }
    table.print();
    return 0;
  }
}
