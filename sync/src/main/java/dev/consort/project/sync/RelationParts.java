package dev.consort.project.sync;

import dev.consort.algebra.Node;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.planner.Strata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Which hidden nodes each relation answers for, in reports and plans. */
final class RelationParts {
  private final Strata strata;
  private final Program program;
  private final List<Relation> relations = new ArrayList<>();
  private final List<List<Node>> parts = new ArrayList<>();
  private final Map<String, List<Integer>> answering = new HashMap<>();

  RelationParts(Program program, Strata strata) {
    this.program = program;
    this.strata = strata;
    for (Node node : strata.nodes().values()) {
      Relation relation = program.relation(node.name()).orElse(null);
      if (relation != null) {
        List<Node> found = withHidden(node);
        for (Node part : found) {
          answering.computeIfAbsent(part.name(), unused -> new ArrayList<>()).add(relations.size());
        }
        relations.add(relation);
        parts.add(found);
      }
    }
  }

  /** Each after all that it reads. Their positions here stand for them below. */
  List<Relation> relations() {
    return relations;
  }

  /** A relation's node, then the hidden derived ones that it reads, directly or through others. */
  List<Node> of(int relation) {
    return parts.get(relation);
  }

  List<Integer> answeringFor(String node) {
    return answering.getOrDefault(node, List.of());
  }

  private List<Node> withHidden(Node relation) {
    List<Node> found = new ArrayList<>(List.of(relation));
    Set<String> seen = new HashSet<>();
    for (int next = 0; next < found.size(); next++) {
      for (String name : found.get(next).reads()) {
        Node read = Objects.requireNonNull(strata.node(name));
        // Rules read a relation's marked rows, but it is that relation which answers for them.
        boolean isAnothers = !read.owner().equals(relation.name()) && !read.role().servesReaders();
        if (program.relation(name).isEmpty()
            && !(read instanceof Node.Source)
            && !isAnothers
            && seen.add(name)) {
          found.add(read);
        }
      }
    }
    return found;
  }
}
