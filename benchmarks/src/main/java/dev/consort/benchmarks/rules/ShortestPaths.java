package dev.consort.benchmarks.rules;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.plan.Strategy;
import dev.consort.benchmarks.RatioTable;
import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.Timing;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Distances from one node of a random graph, in memory, while edges go and come back. */
final class ShortestPaths {
  private static final String RULES =
      """
      source edge(from: int, to: int, km: int).
      relation far(node: int, km: int).
      far(0, 0).
      far(Y, min(D + W)) :- far(X, D), edge(X, Y, W).
      """;
  private static final int EDGES_PER_NODE = 5;
  private static final int WARM_UPS = 500;
  private static final int DELETIONS = 1000;

  private record Edge(long from, long to, long km) {
    Change change(long weight) {
      return new Change("edge", weight, Arrays.asList(from, to, km), Place.NOWHERE);
    }
  }

  private final Random random = new Random(1);
  private final List<Edge> edges;

  ShortestPaths(int size) {
    int nodes = size / EDGES_PER_NODE;
    edges =
        IntStream.range(0, size)
            .mapToObj(
                edge -> new Edge(edge % nodes, random.nextInt(nodes), 1 + random.nextInt(100)))
            .toList();
  }

  void measure(int runs, RatioTable table) throws Exception {
    try (Scratch scratch = Scratch.empty()) {
      Files.writeString(scratch.path().resolve("paths.dl"), RULES);
      try (Project project = Project.open(scratch.path(), Settings.DEFAULT.with("memory", null))) {
        project.sync();
        project.apply(edges.stream().map(edge -> edge.change(1)), WriteOptions.DEFAULT);
        Map<Long, Long> distances = dijkstra();
        Iterator<Edge> needed = neededEdges(distances).iterator();
        times(project, needed, WARM_UPS, Strategy.AUTO);
        double[] maintained = times(project, needed, DELETIONS, Strategy.AUTO);
        times(project, needed, 1, Strategy.RECOMPUTE);
        double recomputed = Timing.median(times(project, needed, runs, Strategy.RECOMPUTE));
        requireSame(project, distances);
        Arrays.sort(maintained);
        table.add(
            String.format(
                Locale.ROOT, "deleting an edge of a shortest path, among %,d", edges.size()),
            Timing.median(maintained),
            "`recompute`",
            recomputed);
        table.add(
            "the 99th percentile", maintained[DELETIONS * 99 / 100], "`recompute`", recomputed);
      }
    }
  }

  /** Each edge is put back, untimed. */
  private static double[] times(Project project, Iterator<Edge> edges, int count, Strategy strategy)
      throws Exception {
    double[] times = new double[count];
    for (int index = 0; index < count; index++) {
      Edge edge = edges.next();
      times[index] = Timing.millis(() -> delete(project, edge, strategy));
      project.apply(Stream.of(edge.change(1)), WriteOptions.DEFAULT);
    }
    return times;
  }

  private static void delete(Project project, Edge edge, Strategy strategy) {
    Report report = project.apply(Stream.of(edge.change(-1)), WriteOptions.of(strategy));
    if (report.relations().stream().anyMatch(relation -> relation.deleted() == 0)) {
      throw new IllegalStateException("deleting " + edge + " changed no distance");
    }
  }

  /** In random order, the edges that are the only last step of a node's shortest paths. */
  private List<Edge> neededEdges(Map<Long, Long> distances) {
    Map<Long, List<Edge>> lastSteps = new TreeMap<>();
    for (Edge edge : edges) {
      Long before = distances.get(edge.from());
      if (before != null && Objects.equals(before + edge.km(), distances.get(edge.to()))) {
        lastSteps.computeIfAbsent(edge.to(), none -> new ArrayList<>()).add(edge);
      }
    }
    List<Edge> needed = new ArrayList<>();
    lastSteps.values().stream().filter(steps -> steps.size() == 1).forEach(needed::addAll);
    Collections.shuffle(needed, random);
    return needed;
  }

  private Map<Long, Long> dijkstra() {
    Map<Long, List<Edge>> leaving = edges.stream().collect(Collectors.groupingBy(Edge::from));
    Map<Long, Long> distances = new HashMap<>();
    PriorityQueue<Edge> paths = new PriorityQueue<>(Comparator.comparingLong(Edge::km));
    paths.add(new Edge(0, 0, 0));
    while (!paths.isEmpty()) {
      Edge path = paths.remove();
      if (distances.putIfAbsent(path.to(), path.km()) == null) {
        leaving
            .getOrDefault(path.to(), List.of())
            .forEach(edge -> paths.add(new Edge(0, edge.to(), path.km() + edge.km())));
      }
    }
    return distances;
  }

  private static void requireSame(Project project, Map<Long, Long> distances) {
    Map<Object, Object> stored = new HashMap<>();
    try (Snapshot snapshot = project.snapshot()) {
      snapshot.rows("far", row -> stored.put(row.get(0), row.get(1)));
    }
    if (!stored.equals(distances)) {
      throw new IllegalStateException("the distances are not Dijkstra's");
    }
  }
}
