package dev.consort.project;

import dev.consort.algebra.plan.Method;
import java.util.List;
import java.util.NoSuchElementException;

/**
 * What a write did.
 *
 * @param version one more than before if anything changed, and otherwise the same
 * @param elapsedMillis from the open database to the end of the commit
 * @param relations every source, relation and view, each after all that it reads
 * @param openConflicts the keys whose best rows tie, and wait for a decision
 */
public record Report(
    long version, long elapsedMillis, List<RelationReport> relations, long openConflicts) {
  /** The relations that the write had any work for. The others cost this nothing. */
  public List<RelationReport> touched() {
    return relations instanceof SparseReports sparse
        ? sparse.touched()
        : relations.stream().filter(each -> each.strategy() != Method.UNCHANGED).toList();
  }

  public RelationReport relation(String name) {
    return relations.stream()
        .filter(relation -> relation.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> new NoSuchElementException("no relation " + name));
  }
}
