package dev.consort.project;

import dev.consort.algebra.plan.Method;
import dev.consort.algebra.program.Relation;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import java.util.function.ToLongFunction;

/**
 * The reports of one write, of which those of untouched relations are made only when they are asked
 * for. So a write pays nothing for the relations that it leaves alone.
 */
public final class SparseReports extends AbstractList<RelationReport> implements RandomAccess {
  private final List<Relation> relations;
  private final Map<String, RelationReport> touched;
  private final ToLongFunction<String> rows;

  /**
   * Nothing that it is given may change afterwards.
   *
   * @param touched by node, in the order of {@code relations}
   * @param rows the size of a node
   */
  public SparseReports(
      List<Relation> relations, Map<String, RelationReport> touched, ToLongFunction<String> rows) {
    this.relations = relations;
    this.touched = touched;
    this.rows = rows;
  }

  /** Those whose strategy is not {@link Method#UNCHANGED}. */
  public List<RelationReport> touched() {
    return List.copyOf(touched.values());
  }

  @Override
  public RelationReport get(int index) {
    Relation relation = relations.get(index);
    RelationReport report = touched.get(relation.node());
    return report != null
        ? report
        : new RelationReport(
            relation.name(), Method.UNCHANGED, rows.applyAsLong(relation.node()), 0, 0);
  }

  @Override
  public int size() {
    return relations.size();
  }
}
