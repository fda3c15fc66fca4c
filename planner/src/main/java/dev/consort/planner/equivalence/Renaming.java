package dev.consort.planner.equivalence;

import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Table;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.program.Program;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * Gives the stored nodes the names that an edited program has for them, so that a renamed relation
 * keeps its table, and so does a hidden node whose number has shifted. Any pairing is safe: a node
 * that turns out to differ from its partner is simply an edit of it.
 *
 * @param names the new name of each stored node that gets one
 * @param roles the role of each of the edited program's nodes
 */
public record Renaming(SortedMap<String, String> names, Map<String, NodeRole> roles) {
  public static final Renaming NONE = new Renaming(Collections.emptySortedMap(), Map.of());

  public static Renaming between(Program stored, Program edited) {
    Map<String, String> partners = new Pairing(stored, edited).storedByEdited();
    SortedMap<String, String> names = new TreeMap<>();
    partners.forEach((now, old) -> names.put(old, now));
    for (String old : stored.nodes().keySet()) {
      if (partners.containsKey(old)) {
        names.putIfAbsent(old, old + "#former");
      }
    }
    names.entrySet().removeIf(each -> each.getKey().equals(each.getValue()));
    Map<String, NodeRole> roles = new TreeMap<>();
    edited.nodes().forEach((name, node) -> roles.put(name, node.role()));
    return new Renaming(names, roles);
  }

  public String newName(String stored) {
    return names.getOrDefault(stored, stored);
  }

  public String oldName(String node) {
    for (Map.Entry<String, String> each : names.entrySet()) {
      if (each.getValue().equals(node)) {
        return each.getKey();
      }
    }
    return node;
  }

  public <T> Map<String, T> ofKeys(Map<String, T> byNode) {
    if (names.isEmpty()) {
      return byNode;
    }
    Map<String, T> renamed = new TreeMap<>();
    byNode.forEach((node, value) -> renamed.put(newName(node), value));
    return renamed;
  }

  public List<Stratum> of(List<Stratum> strata) {
    return names.isEmpty() ? strata : strata.stream().map(this::of).toList();
  }

  private Stratum of(Stratum stratum) {
    List<Node> nodes =
        stratum.nodes().stream()
            .map(node -> renamed(node, this::newName))
            .map(node -> node.withRole(roles.getOrDefault(node.name(), node.role())))
            .sorted(Comparator.comparing(Node::name))
            .toList();
    if (stratum instanceof Stratum.Alternation old) {
      return new Stratum.Alternation(
          nodes, old.brackets().stream().map(each -> each.renamed(this::newName)).toList());
    }
    return stratum instanceof Stratum.Single
        ? new Stratum.Single(nodes.get(0))
        : new Stratum.Fixpoint(nodes.stream().map(Node.Distinct.class::cast).toList());
  }

  /** Renames the tables. One whose new name is still taken steps aside first. */
  public List<Step> steps() {
    List<Step> first = new ArrayList<>();
    List<Step> then = new ArrayList<>();
    names.forEach(
        (old, now) -> {
          if (names.containsKey(now)) {
            first.add(new Step.Replace(Table.retired(now), Table.rows(old)));
            then.add(new Step.Replace(Table.rows(now), Table.retired(now)));
          } else {
            first.add(new Step.Replace(Table.rows(now), Table.rows(old)));
          }
        });
    first.addAll(then);
    return first;
  }

  /** The node with its own name, and those that it reads, replaced. */
  static Node renamed(Node node, UnaryOperator<String> names) {
    return node.named(names.apply(node.name()))
        .mapTables(table -> Table.rows(names.apply(table.node())));
  }
}
