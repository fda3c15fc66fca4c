package dev.consort.benchmarks.rules;

import dev.consort.algebra.plan.Strategy;
import dev.consort.benchmarks.Checkout;
import dev.consort.benchmarks.RatioTable;
import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.Timing;
import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Ten edges leave or join a large closure. Every run takes other edges. */
final class ClosureChanges {
  private static final String RULES =
      """
      source edge(a: text, b: text).
      relation path(a: text, b: text).
      path(A, B) :- edge(A, B).
      path(A, C) :- path(A, B), edge(B, C).
      """;

  private ClosureChanges() {}

  static RatioTable againstRecompute(long rows, int runs) throws Exception {
    Graph graph = Graph.ontologies(rows);
    try (Scratch scratch = Scratch.empty()) {
      Path folder = scratch.path();
      RatioTable table =
          new RatioTable(
              String.format(
                  Locale.ROOT, "Ten edges of a closure of %,d rows", build(folder, graph)));
      try (Project project = Project.open(folder)) {
        compare(
            table,
            "warm",
            graph,
            runs,
            (edges, weight, strategy) -> apply(project, edges, weight, strategy));
      }
      Path file = folder.resolve("edges.csv");
      compare(
          table,
          "fresh process",
          graph,
          runs,
          (edges, weight, strategy) -> {
            Files.write(
                file,
                Stream.concat(
                        Stream.of("a,b"), edges.stream().map(edge -> edge.from() + "," + edge.to()))
                    .toList());
            Checkout.consort(
                folder,
                weight < 0 ? "delete" : "insert",
                "edge",
                file.toString(),
                "--strategy",
                strategy.name().toLowerCase(Locale.ROOT));
          });
      return table;
    }
  }

  static RatioTable againstRederiving(long rows, int runs) throws Exception {
    RatioTable table = new RatioTable("Deleting ten edges, warm");
    rederive(table, Graph.ontologies(rows), runs);
    rederive(table, Graph.communities(rows), runs);
    rederive(table, Graph.tangle(rows / 5), Math.min(runs, 3));
    return table;
  }

  private interface Writer {
    void write(List<Graph.Edge> edges, long weight, Strategy strategy) throws Exception;
  }

  private static void compare(RatioTable table, String how, Graph graph, int runs, Writer writer)
      throws Exception {
    double[] deleting = new double[runs];
    double[] adding = new double[runs];
    for (int run = -2; run < runs; run++) {
      List<Graph.Edge> edges = graph.sample(run);
      deleting[Math.max(run, 0)] = Timing.millis(() -> writer.write(edges, -1, Strategy.AUTO));
      adding[Math.max(run, 0)] = Timing.millis(() -> writer.write(edges, 1, Strategy.AUTO));
    }
    List<Graph.Edge> edges = graph.sample(0);
    table.add(
        "deleted, " + how,
        Timing.median(deleting),
        "recompute",
        Timing.millis(() -> writer.write(edges, -1, Strategy.RECOMPUTE)));
    table.add(
        "added, " + how,
        Timing.median(adding),
        "recompute",
        Timing.millis(() -> writer.write(edges, 1, Strategy.RECOMPUTE)));
  }

  private static void rederive(RatioTable table, Graph graph, int runs) throws Exception {
    try (Scratch scratch = Scratch.empty()) {
      long rows = build(scratch.path(), graph);
      try (DeleteAndRederive plain = new DeleteAndRederive(scratch.path());
          Project project = Project.open(scratch.path())) {
        double[] ours = new double[runs];
        double[] theirs = new double[runs];
        Set<Graph.Edge> gone = new HashSet<>();
        for (int run = -2; run < runs; run++) {
          List<Graph.Edge> edges = graph.sample(run).stream().filter(gone::add).toList();
          ours[Math.max(run, 0)] = Timing.millis(() -> apply(project, edges, -1, Strategy.AUTO));
          theirs[Math.max(run, 0)] = Timing.millis(() -> plain.delete(edges));
        }
        try (Snapshot snapshot = project.snapshot()) {
          GeneBuilds.require(snapshot.count("path"), plain.rows());
        }
        String work = String.format(Locale.ROOT, "%s, %,d rows", graph.name(), rows);
        table.add(work, Timing.median(ours), "delete-and-rederive", Timing.median(theirs));
      }
    }
  }

  private static long build(Path folder, Graph graph) throws IOException {
    Files.writeString(folder.resolve("paths.dl"), RULES);
    try (Project project = Project.open(folder)) {
      project.sync();
      return apply(project, graph.edges(), 1, Strategy.RECOMPUTE).relation("path").rows();
    }
  }

  private static Report apply(
      Project project, List<Graph.Edge> edges, long weight, Strategy strategy) {
    return project.apply(
        edges.stream().map(edge -> edge.change(weight)), WriteOptions.of(strategy));
  }
}
