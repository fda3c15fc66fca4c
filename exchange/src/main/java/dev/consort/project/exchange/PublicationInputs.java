package dev.consort.project.exchange;

import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Pulled;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The publications that a project's next one is derived from. Whom else it reads is its own affair.
 */
final class PublicationInputs {
  private PublicationInputs() {}

  /** {@code published} is the text of its statements. */
  static List<Manifest.Input> of(Catalog catalog, String published) {
    Program program = catalog.program();
    List<String> shared =
        program.governance().network().shares().stream()
            .map(share -> Relation.nodeOf(share.relation()))
            .toList();
    Deque<String> next =
        new ArrayDeque<>(
            Arrivals.peersNamed(List.of(new ProgramFile(Manifest.PROGRAM, published))));
    program.upstreamOf(shared).forEach(node -> next.add(Relation.peerOf(node)));
    Map<String, Manifest.Input> inputs = new TreeMap<>();
    while (!next.isEmpty()) {
      Pulled pulled = catalog.pulled().get(next.remove());
      if (pulled != null
          && inputs.put(
                  pulled.peer(),
                  new Manifest.Input(pulled.peer(), pulled.number(), pulled.digest()))
              == null) {
        next.addAll(Arrivals.peersNamed(List.of(pulled.file())));
      }
    }
    return List.copyOf(inputs.values());
  }
}
