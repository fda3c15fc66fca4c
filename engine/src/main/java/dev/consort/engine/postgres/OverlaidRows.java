package dev.consort.engine.postgres;

import dev.consort.algebra.Type;
import java.util.List;

/**
 * A stored table that a reader changes for itself, without copying it. The reader sees the stored
 * rows that it has not hidden, and rows of its own. To delete a row it first makes that its own.
 *
 * @param hidden the places of stored rows, which stay put within a snapshot
 */
record OverlaidRows(ServerTable stored, ServerTable hidden, ServerTable own) implements BoundRows {
  /** Past this a copy is better, and the server might no longer hash the hidden places. */
  static final long MOST_CHANGED = 100_000;

  static OverlaidRows over(ServerTable stored, ScratchTables scratch) {
    return new OverlaidRows(
        stored,
        scratch.fill(new RowShape(List.of(Type.TEXT), false), "SELECT '' AS c0 LIMIT 0"),
        scratch.fill(stored.shape(), "SELECT * FROM " + stored.reference() + " LIMIT 0"));
  }

  @Override
  public RowShape shape() {
    return stored.shape();
  }

  /** The condition stands outside the union, or the server would not reach the indexes in it. */
  @Override
  public String reference() {
    return "(SELECT %1$s FROM (SELECT ctid AS id, %1$s FROM %2$s UNION ALL SELECT CAST('(0,0)' AS tid), %1$s FROM %3$s) u WHERE id %4$s)"
        .formatted(shape().names(), stored.reference(), own.reference(), isShown());
  }

  @Override
  public long count() {
    return Math.max(0, stored.count() - hidden.count()) + own.count();
  }

  long changed() {
    return hidden.count() + own.count();
  }

  /** Makes the stored rows its own that some row of {@code keys}, as {@code a1}, matches. */
  void adopt(String keys, String match, Session session) {
    long rows =
        session.execute(
            """
            WITH found AS (
              SELECT DISTINCT ON (a0.ctid) a0.ctid AS id, a0.* FROM %1$s a0, %2$s a1 WHERE %3$s AND a0.ctid %4$s),
            hiding AS (INSERT INTO %5$s SELECT CAST(id AS text) FROM found)
            INSERT INTO %6$s SELECT %7$s FROM found"""
                .formatted(
                    stored.reference(),
                    keys,
                    match,
                    isShown(),
                    hidden.reference(),
                    own.reference(),
                    shape().names()));
    hidden.grow(rows, true);
    own.grow(rows, true);
  }

  private String isShown() {
    return "NOT IN (SELECT CAST(c0 AS tid) FROM " + hidden.reference() + ")";
  }
}
