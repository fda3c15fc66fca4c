package dev.consort.project.provenance;

import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.program.Program;
import dev.consort.planner.Statistics;
import dev.consort.project.catalog.Catalog;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Follows stored rows back to the source rows that they come from, for an error to show. */
public final class SourceRows {
  private static final Walk.Limits LIMITS = new Walk.Limits(10_000, 20, null);

  private SourceRows() {}

  /**
   * The nearest of them, as facts. Where they lie too far off, it gives the rows of relations on
   * the way there.
   *
   * @param rows by node, hidden ones too
   */
  public static List<String> behind(
      Catalog catalog,
      Program program,
      Map<String, Statistics> statistics,
      Map<String, List<List<@Nullable Object>>> rows,
      int most) {
    Reader reader = new Reader(catalog, program, statistics);
    Roles roles = reader.roles;
    Walk walk = new Walk(reader, LIMITS);
    rows.forEach((node, its) -> its.forEach(row -> walk.vertex(node, row)));
    walk.expandAll();
    List<String> sources = facts(walk, roles, node -> isGiven(node, roles), most);
    return sources.isEmpty() ? facts(walk, roles, roles::holdsRows, most) : sources;
  }

  private static boolean isGiven(String node, Roles roles) {
    return roles.node(node) instanceof Node.Source && roles.kind(node) != NodeRole.Kind.REJECTED;
  }

  private static List<String> facts(Walk walk, Roles roles, Predicate<String> nodes, int most) {
    return walk.vertices().stream()
        .filter(vertex -> nodes.test(vertex.node))
        .map(vertex -> roles.fact(vertex.node, vertex.row))
        .distinct()
        .limit(most)
        .map(Fact::excerpt)
        .toList();
  }
}
