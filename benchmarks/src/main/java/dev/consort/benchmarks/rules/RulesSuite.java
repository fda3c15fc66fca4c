package dev.consort.benchmarks.rules;

import dev.consort.benchmarks.RatioTable;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Each part prints one table. */
@Command(name = "rules", description = "Building and maintaining rules on the embedded engine.")
public final class RulesSuite implements Callable<Integer> {
  enum Part {
    BUILD,

    ANNOTATIONS,
    CLOSURE,
    REDERIVE,
    MEMORY
  }

  @Option(
      names = "--parts",
      split = ",",
      description = "Any of ${COMPLETION-CANDIDATES} (default: all).")
  List<Part> parts = List.of(Part.values());

  @Option(names = "--runs", description = "Timed runs of each side (default: ${DEFAULT-VALUE}).")
  int runs = 5;

  @Option(
      names = "--rows",
      description = "About how large the closures are (default: ${DEFAULT-VALUE}).")
  long rows = 10_000_000;

  @Option(
      names = "--souffle",
      paramLabel = "PROGRAM",
      description = "An installed Soufflé to time as well.")
  @Nullable Path souffle;

  @Override
  public Integer call() throws Exception {
    for (Part part : parts) {
      RatioTable table =
          switch (part) {
            case BUILD -> GeneBuilds.first(runs, souffle);

            case ANNOTATIONS -> AnnotationChanges.measure(runs);
            case CLOSURE -> ClosureChanges.againstRecompute(rows, runs);
            case REDERIVE -> ClosureChanges.againstRederiving(rows, runs);
            case MEMORY -> GeneBuilds.tenfold();
          };
      table.print();
    }
    return 0;
  }
}
