package dev.consort.rules.equality;

import dev.consort.algebra.Type;
import dev.consort.algebra.program.Relation;
import java.util.List;

/**
 * One author's equality rules on one kind of unknown.
 *
 * @param rules the relations of their pairs, in order
 * @param entries the slots through which those unknowns enter the author's relations
 * @param hasAcceptances whether a decision accepts one of their pairs
 */
record EqualitySet(
    List<String> rules,
    Object kind,
    Type type,
    List<RelationSlot> entries,
    boolean hasAcceptances) {
  /** What its hidden nodes belong to. */
  String owner() {
    return rules.get(0);
  }

  String author() {
    return Relation.peerOf(owner());
  }

  /** Tells its nodes from those of others, and is the same in a publication. */
  String tag() {
    return owner().substring(owner().indexOf('.') + 1);
  }

  List<String> entryNodes() {
    return entries.stream().map(RelationSlot::node).distinct().toList();
  }
}
