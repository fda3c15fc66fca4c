package dev.consort.project.provenance;

import dev.consort.algebra.Origin;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stored row of a node, in a {@link Walk}. There is one object per row. */
final class Vertex {
  /**
   * One binding of a term, or all the bindings of a group.
   *
   * @param inputs a row per scan, hidden ones too
   * @param absent the negated patterns
   */
  record Way(Origin origin, List<Vertex> inputs, List<String> absent) {}

  final String node;
  final List<@Nullable Object> row;

  /** A source's row has one, without inputs. */
  final List<Way> ways = new ArrayList<>(1);

  boolean isExpanded;

  /** Whether a limit left out some of its bindings. */
  boolean isCut;

  /** How often a source holds it. */
  long copies = 1;

  Vertex(String node, List<@Nullable Object> row) {
    this.node = node;
    this.row = row;
  }
}
