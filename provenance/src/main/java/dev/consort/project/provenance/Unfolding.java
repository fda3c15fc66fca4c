package dev.consort.project.provenance;

import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Origin;
import java.util.ArrayList;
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
          inputs.size() == 1 && !roles.isPremise(vertex.node, inputs.get(0).node)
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

  private static Unfolding gathered(
      Vertex vertex, List<Vertex> inputs, Roles roles, Function<Vertex, List<Vertex.Way>> ways) {
    Unfolding whole = new Unfolding();
    for (Vertex input : new LinkedHashSet<>(inputs)) {
      if (roles.isPremise(vertex.node, input.node)) {
        whole.premises.add(input);
        continue;
      }
      for (Unfolding part : of(input, roles, ways)) {
        whole.premises.addAll(part.premises);
        whole.absent.addAll(part.absent);
        whole.operations.addAll(part.operations);
        whole.isCut |= part.isCut;
      }
    }
    return whole;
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
