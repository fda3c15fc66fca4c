package dev.consort.algebra;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Names rows that the database holds for a node. Definitions read only {@link #rows}; plans also
 * read a node's {@link #change} and the scratch tables that they make.
 */
public record Table(String node, String part) {
  private static final String ROWS = "rows";
  private static final String CHANGE = "change";
  private static final String FRESH = "fresh";
  private static final String RETIRED = "retired";
  private static final Set<String> LASTING = Set.of(ROWS, CHANGE, FRESH, RETIRED);

  /** What the node holds. */
  public static Table rows(String node) {
    return new Table(node, ROWS);
  }

  /** The node's latest change: each row once, with a non-zero weight as its tally. */
  public static Table change(String node) {
    return new Table(node, CHANGE);
  }

  /** The rows that are about to replace the node's. */
  public static Table fresh(String node) {
    return new Table(node, FRESH);
  }

  /** What a node held before the latest version removed it or changed its columns. */
  public static Table retired(String node) {
    return new Table(node, RETIRED);
  }

  public boolean isRows() {
    return part.equals(ROWS);
  }

  public boolean isChange() {
    return part.equals(CHANGE);
  }

  public boolean isFresh() {
    return part.equals(FRESH);
  }

  public boolean isRetired() {
    return part.equals(RETIRED);
  }

  /** Whether its rows need not outlive the transaction. */
  public boolean isScratch() {
    return !LASTING.contains(part);
  }

  /** Written out for the same reason as {@link Expr}'s. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Table table && node.equals(table.node) && part.equals(table.part);
  }

  @Override
  public int hashCode() {
    return node.hashCode() * 31 + part.hashCode();
  }

  @Override
  public String toString() {
    return part.equals(ROWS) ? node : node + "#" + part;
  }
}
