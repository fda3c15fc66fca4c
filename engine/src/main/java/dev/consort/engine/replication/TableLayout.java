package dev.consort.engine.replication;

import java.util.List;

/**
 * A table's columns as the stream sends them, at the time of the changes that follow.
 *
 * @param sendsWholeRows whether its replica identity is {@code FULL}
 */
public record TableLayout(long id, boolean sendsWholeRows, List<SentColumn> columns) {
  /** One column. It is a key if it belongs to the replica identity. */
  public record SentColumn(String name, long typeId, boolean isKey) {}
}
