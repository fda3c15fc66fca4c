package dev.consort.benchmarks.edits;

import dev.consort.benchmarks.RatioTable;
import dev.consort.testing.PostgresCluster;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Each part prints its own tables. */
@Command(name = "edits", description = "Adapting edited definitions, and choosing a strategy.")
public final class EditsSuite implements Callable<Integer> {
  enum Part {
    KINDS,
    FRESH,
    MAPPINGS,
    PROVENANCE,
    AUTO,
    PLANNING
  }

  @Option(
      names = "--parts",
      split = ",",
      description = "Any of ${COMPLETION-CANDIDATES} (default: all).")
  List<Part> parts = List.of(Part.values());

  @Option(names = "--runs", description = "Timed runs of each side (default: ${DEFAULT-VALUE}).")
  int runs = 3;

  @Option(
      names = "--rows",
      description = "Source rows of generated workloads (default: ${DEFAULT-VALUE}).")
  int rows = 3_000_000;

  @Option(
      names = "--workloads",
      split = ",",
      description = "For single edits, any of ${COMPLETION-CANDIDATES} (default: both).")
  List<Kinds.Workload> workloads = List.of(Kinds.Workload.values());

  @Option(names = "--postgres", description = "Run in a PostgreSQL server that is started for it.")
  boolean postgres;

  @Override
  public Integer call() throws Exception {
    try (PostgresCluster server =
        postgres
            ? PostgresCluster.start(
                List.of("shared_buffers=1GB", "work_mem=64MB", "max_wal_size=8GB"))
            : null) {
      for (Part part : parts) {
        Site.Source sites = scratch -> new Site(scratch, server);
        RatioTable table =
            switch (part) {
              case KINDS, FRESH ->
                  new Kinds(runs, part == Part.FRESH).measure(sites, workloads, rows);
              case MAPPINGS, PROVENANCE ->
                  Mappings.measure(sites, rows, runs, part == Part.PROVENANCE);
              case AUTO -> Choices.measure(sites, rows, runs);
              case PLANNING -> ManyRules.measure(sites, runs);
            };
        table.print();
      }
    }
    return 0;
  }
}
