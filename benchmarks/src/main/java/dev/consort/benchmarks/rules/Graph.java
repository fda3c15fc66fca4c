package dev.consort.benchmarks.rules;

import dev.consort.algebra.errors.Place;
import dev.consort.project.Change;
import java.io.IOException;
import java.nio.file.Files;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;

/** Edges with text keys, whose closure is large. */
record Graph(String name, List<Edge> edges) {
  record Edge(String from, String to) {
    Change change(long weight) {
      return new Change("edge", weight, List.of(from, to), Place.NOWHERE);
    }
  }

  private static final long GENE_ONTOLOGY_PAIRS = 595_072;
  private static final int COMMUNITY = 100;

  /** Disjoint copies of the Gene Ontology, which has no cycle. */
  static Graph ontologies(long pairs) throws IOException {
    List<String[]> lines =
        Files.readAllLines(GeneBuilds.DATA.resolve("edge.tsv")).stream()
            .map(line -> line.split("\t", -1))
            .filter(cells -> cells[2].equals("is_a") || cells[2].equals("part_of"))
            .toList();
    Set<Edge> edges = new LinkedHashSet<>();
    for (long copy = 0; copy * GENE_ONTOLOGY_PAIRS < pairs; copy++) {
      for (String[] cells : lines) {
        edges.add(new Edge(copy + cells[0], copy + cells[1]));
      }
    }
    return new Graph("no cycles", List.copyOf(edges));
  }

  static Graph communities(long pairs) {
    return new Graph("many small cycles", components(pairs / (COMMUNITY * COMMUNITY), COMMUNITY));
  }

  static Graph tangle(long pairs) {
    return new Graph("one large cycle", components(1, (int) Math.sqrt((double) pairs)));
  }

  /** Each component is a ring, with two more edges from each node to random others. */
  private static List<Edge> components(long count, int size) {
    Random random = new Random(1);
    Set<Edge> edges = new LinkedHashSet<>();
    for (long component = 0; component < count; component++) {
      for (int node = 0; node < size; node++) {
        for (int next : List.of((node + 1) % size, random.nextInt(size), random.nextInt(size))) {
          edges.add(new Edge(key(component * size + node), key(component * size + next)));
        }
      }
    }
    return List.copyOf(edges);
  }

  private static String key(long node) {
    return String.format(Locale.ROOT, "ID:%07d", node);
  }

  /** Ten edges, the same for the same seed. */
  List<Edge> sample(int seed) {
    return new Random(seed)
        .ints(0, edges.size())
        .distinct()
        .limit(10)
        .mapToObj(edges::get)
        .toList();
  }
}
