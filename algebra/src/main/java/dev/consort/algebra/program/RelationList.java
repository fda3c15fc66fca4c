package dev.consort.algebra.program;

import java.util.AbstractList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.RandomAccess;

/** A program's relations, of which any is found by name at once. */
final class RelationList extends AbstractList<Relation> implements RandomAccess {
  private final List<Relation> relations;
  private final Map<String, Relation> byNode = new HashMap<>();

  RelationList(List<Relation> relations) {
    this.relations = List.copyOf(relations);
    relations.forEach(relation -> byNode.putIfAbsent(relation.node(), relation));
  }

  Optional<Relation> named(String name) {
    return Optional.ofNullable(byNode.get(Relation.nodeOf(name)));
  }

  @Override
  public Relation get(int index) {
    return relations.get(index);
  }

  @Override
  public int size() {
    return relations.size();
  }
}
