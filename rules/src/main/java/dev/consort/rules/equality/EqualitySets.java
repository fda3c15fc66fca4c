package dev.consort.rules.equality;

import dev.consort.algebra.Column;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Table;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Gathers a program's equality rules into sets, and finds their entries. A peer's relation is not
 * its reader's to change, so the reader's rules get a copy of it, and that is the entry.
 */
final class EqualitySets {
  private final EqualityNodes program;
  private final UnknownKinds kinds;
  private final Set<String> viewNodes;

  private EqualitySets(EqualityNodes program, UnknownKinds kinds, Set<String> viewNodes) {
    this.program = program;
    this.kinds = kinds;
    this.viewNodes = viewNodes;
  }

  static List<EqualitySet> in(
      EqualityNodes program,
      UnknownKinds kinds,
      Set<String> equalities,
      Set<String> viewNodes,
      CopiedPolicies policies) {
    Map<List<Object>, List<String>> together = new LinkedHashMap<>();
    for (String rule : equalities) {
      together
          .computeIfAbsent(
              List.of(Relation.peerOf(rule), kinds.kindOf(rule)), none -> new ArrayList<>())
          .add(rule);
    }
    EqualitySets sets = new EqualitySets(program, kinds, viewNodes);
    together.values().forEach(rules -> sets.copyPeersRelations(rules.get(0)));
    Set<String> read =
        program.nodes.values().stream()
            .flatMap(node -> node.reads().stream())
            .collect(Collectors.toSet());
    program.nodes.values().removeIf(node -> isLookup(node) && !read.contains(node.name()));
    return together.values().stream().map(rules -> sets.of(rules, equalities, policies)).toList();
  }

  private EqualitySet of(List<String> rules, Set<String> equalities, CopiedPolicies policies) {
    String author = Relation.peerOf(rules.get(0));
    Object kind = kinds.kindOf(rules.get(0));
    Stream<RelationSlot> copied =
        program.relations.keySet().stream()
            .filter(node -> program.node(node).isHidden())
            .flatMap(node -> kinds.holding(kind, node));
    List<RelationSlot> entries =
        Stream.concat(kinds.startsOf(kind), copied)
            .filter(slot -> Relation.peerOf(slot.node()).equals(author))
            .filter(slot -> !equalities.contains(slot.node()))
            .toList();
    RelationSlot first = new RelationSlot(rules.get(0), 0);
    Stream.concat(rules.stream().map(rule -> new RelationSlot(rule, 0)), entries.stream())
        .forEach(slot -> requireOneType(first, slot));
    return new EqualitySet(
        rules, kind, column(first).type(), entries, rules.stream().anyMatch(policies::accept));
  }

  private void requireOneType(RelationSlot equality, RelationSlot other) {
    if (!column(equality).type().equals(column(other).type())) {
      Relation rule = program.relation(equality.node());
      Relation holder = program.relation(program.node(other.node()).owner());
      throw Problem.of(
              Problem.Category.TYPE,
              "the equality `%s` merges values of %s, but its unknowns can also be %s"
                  .formatted(rule.name(), column(equality).type(), column(other).type()))
          .at(rule.place())
          .withNote(
              "they are in `" + holder.name() + "." + column(other).name() + "`", holder.place())
          .withHelp("give these columns one type")
          .exception();
    }
  }

  private Column column(RelationSlot slot) {
    return program.relation(slot.node()).columns().get(slot.column());
  }

  private void copyPeersRelations(String rule) {
    String author = Relation.peerOf(rule);
    for (Node node : List.copyOf(program.nodes.values())) {
      boolean isRules = !viewNodes.contains(node.name()) && !isLookup(node);
      if (isRules && Relation.peerOf(node.owner()).equals(author) && isBy(author, node.name())) {
        program.put(
            node.mapTables(table -> Table.rows(seen(table.node(), author, kinds.kindOf(rule)))));
      }
    }
  }

  /** The node that an author's rules read in place of this one. */
  private String seen(String name, String author, Object kind) {
    Node node = program.node(name);
    String read = isLookup(node) ? node.reads().get(0) : name;
    if (isBy(author, read) || kinds.holding(kind, read).findAny().isEmpty()) {
      return name;
    }
    String copy = (author.isEmpty() ? "" : author + ".") + "copy#" + read.replace('.', '#');
    program.putLike(read, copy, NodeRole.Kind.EQUATED, List.of(program.rowsOf(read)));
    String seen = copy + name.substring(read.length());
    if (isLookup(node)) {
      program.put(node.named(seen).mapTables(table -> Table.rows(copy)));
    }
    return seen;
  }

  private static boolean isBy(String author, String node) {
    return Relation.peerOf(node).equals(author);
  }

  private static boolean isLookup(Node node) {
    return node.role().kind() == NodeRole.Kind.LOOKUP;
  }
}
