package dev.consort.project.provenance;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Announces each way of a graph as soon as all of its inputs are finished. */
final class Readiness {
  private static final class Waiting {
    final Vertex vertex;
    final Vertex.Way way;
    int inputs;

    Waiting(Vertex vertex, Vertex.Way way) {
      this.vertex = vertex;
      this.way = way;
      this.inputs = way.inputs().size();
    }
  }

  private final List<Waiting> withoutInputs = new ArrayList<>();
  private final Map<Vertex, List<Waiting>> uses = new HashMap<>();

  Readiness(List<Vertex> vertices, Function<Vertex, List<Vertex.Way>> ways) {
    for (Vertex vertex : vertices) {
      for (Vertex.Way way : ways.apply(vertex)) {
        Waiting waiting = new Waiting(vertex, way);
        if (way.inputs().isEmpty()) {
          withoutInputs.add(waiting);
        }
        way.inputs()
            .forEach(
                input -> uses.computeIfAbsent(input, unused -> new ArrayList<>(2)).add(waiting));
      }
    }
  }

  /** Announces the ways that wait for nothing. */
  void start(BiConsumer<Vertex, Vertex.Way> ready) {
    withoutInputs.forEach(waiting -> ready.accept(waiting.vertex, waiting.way));
  }

  /** To be called at most once per row. */
  void finish(Vertex input, BiConsumer<Vertex, Vertex.Way> ready) {
    for (Waiting waiting : uses.getOrDefault(input, List.of())) {
      if (--waiting.inputs == 0) {
        ready.accept(waiting.vertex, waiting.way);
      }
    }
  }

  /** The rows that have a way through this one. */
  Stream<Vertex> readers(Vertex input) {
    return uses.getOrDefault(input, List.of()).stream().map(waiting -> waiting.vertex);
  }
}
