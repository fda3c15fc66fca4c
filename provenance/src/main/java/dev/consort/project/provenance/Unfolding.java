package dev.consort.project.provenance;

import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Origin;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One derivation of a row as users see it, with the hidden rows on the way to its premises spliced
 * out.
 */
final class Unfolding {
  final Set<Vertex> premises = new LinkedHashSet<>();
  final Set<String> absent = new TreeSet<>();
  final Set<String> operations = new TreeSet<>();
  Origin origin = Origin.NONE;
  boolean isCut;

  /** Whether its premises are the parts of a merged row. */
  boolean isMerge;

  /**
   * The row itself as a source, a fact or an acceptance holds it, if that is all there is to it.
   */
  @Nullable Vertex leaf;

  private Unfolding() {}

  /**
   * A way with one hidden input has that input's derivations. Of several, all rows are gathered.
   */
  static List<Unfolding> of(Vertex vertex, Roles roles, Function<Vertex, List<Vertex.Way>> ways) {
    List<Unfolding> all = new ArrayList<>();
    Node node = roles.node(vertex.node);
    for (Vertex.Way way : ways.apply(vertex)) {
      List<Vertex> inputs = way.inputs();
      List<Unfolding> own =
          inputs.size() == 1
                  && !roles.isPremise(vertex.node, inputs.get(0).node)
                  && !(roles.isHiddenRecursion(vertex.node)
                      && roles.isHiddenRecursion(inputs.get(0).node))
              ? of(inputs.get(0), roles, ways)
              : List.of(gathered(vertex, inputs, roles, ways));
      own.forEach(each -> each.passThrough(vertex, node, way));
      all.addAll(own);
    }
    if (!vertex.isExpanded || (vertex.isCut && all.isEmpty())) {
      Unfolding unread = new Unfolding();
      unread.isCut = true;
      all.add(unread);
    }
    return all;
  }

  /** Whether it only stands for what a limit left unread. */
  boolean isUnread() {
    return isCut && leaf == null && premises.isEmpty();
  }

  /**
   * The rows of a hidden recursion may derive each other, so each is visited once. Where an unknown
   * is replaced, the premises are the row as it was and the chain of pairs that replaces it.
   */
  private static Unfolding gathered(
      Vertex vertex, List<Vertex> inputs, Roles roles, Function<Vertex, List<Vertex.Way>> ways) {
    record Use(Vertex reader, Vertex input) {}
    Unfolding whole = new Unfolding();
    boolean replaces =
        inputs.stream().anyMatch(input -> roles.node(input.node).role().replacesUnknowns());
    if (replaces) {
      whole.operations.add("replaces an unknown");
    }
    Set<Vertex> seen = new HashSet<>();
    Deque<Use> pending = new ArrayDeque<>();
    inputs.stream().filter(seen::add).forEach(input -> pending.add(new Use(vertex, input)));
    while (!pending.isEmpty()) {
      Use use = pending.remove();
      Vertex input = use.input();
      if (roles.isHiddenRecursion(input.node)) {
        whole.isCut |= input.isCut || !input.isExpanded;
        for (Vertex.Way way : ways.apply(input)) {
          whole.absent.addAll(way.absent());
          whole.origin = replaces && !whole.origin.place().isKnown() ? way.origin() : whole.origin;
          way.inputs().stream()
              .filter(seen::add)
              .forEach(next -> pending.add(new Use(input, next)));
        }
      } else if (replaces || roles.isPremise(use.reader().node, input.node)) {
        whole.premises.add(input);
      } else {
        of(input, roles, ways).forEach(whole::include);
      }
    }
    return whole;
  }

  private void include(Unfolding part) {
    premises.addAll(part.premises);
    absent.addAll(part.absent);
    operations.addAll(part.operations);
    isCut |= part.isCut;
  }

  private void passThrough(Vertex vertex, Node node, Vertex.Way way) {
    absent.addAll(way.absent());
    isCut |= vertex.isCut;
    if (way.origin().place().isKnown()) {
      origin = way.origin();
    }
    isMerge |= node.role().kind() == NodeRole.Kind.MERGED;
    if (node instanceof Node.Source) {
      leaf = vertex;
    } else if (node instanceof Node.Aggregate) {
      operations.add("aggregates a group");
    } else if (node instanceof Node.Window) {
      operations.add("uses a window over a partition");
    } else if (node instanceof Node.Top) {
      operations.add("is within a limit");
    }
  }
}
