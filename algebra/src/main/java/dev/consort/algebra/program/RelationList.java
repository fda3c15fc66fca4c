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
  private final Map<String, Integer> positions = new HashMap<>();

  RelationList(List<Relation> relations) {
    this.relations = List.copyOf(relations);
    for (int position = 0; position < relations.size(); position++) {
      positions.putIfAbsent(relations.get(position).node(), position);
    }
  }

  Optional<Relation> named(String name) {
    return Optional.ofNullable(positions.get(Relation.nodeOf(name))).map(relations::get);
  }

  @Override
  public int indexOf(Object wanted) {
    Integer position = wanted instanceof Relation relation ? positions.get(relation.node()) : null;
    return position != null && relations.get(position).equals(wanted)
        ? position
        : super.indexOf(wanted);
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
