package dev.consort.engine.memory.tables;

import dev.consort.algebra.Table;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.rows.ValueDictionary;
import java.util.Map;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * One version of the whole database. Nothing that it names ever changes, so to take a snapshot is
 * to hold on to it.
 *
 * @param stamp it sees the rows that had not died by this one
 * @param texts how many of the dictionary's entries it has
 */
public record Committed(
    long stamp,
    ValueDictionary dictionary,
    int texts,
    PSortedMap<Table, StoredRows> tables,
    PSortedMap<String, String> entries) {

  public static Committed empty() {
    return new Committed(
        RowStore.NEVER_LIVED, new ValueDictionary(), 0, noTables(), TreePMap.empty());
  }

  public static PSortedMap<Table, StoredRows> noTables() {
    return TreePMap.empty(Committed::compare);
  }

  /** Entries after some are set. The empty text removes one. */
  public static PSortedMap<String, String> with(
      PSortedMap<String, String> entries, Map<String, String> changed) {
    PSortedMap<String, String> result = entries;
    for (Map.Entry<String, String> entry : changed.entrySet()) {
      result =
          entry.getValue().isEmpty()
              ? result.minus(entry.getKey())
              : result.plus(entry.getKey(), entry.getValue());
    }
    return result;
  }

  private static int compare(Table left, Table right) {
    int byNode = left.node().compareTo(right.node());
    return byNode != 0 ? byNode : left.part().compareTo(right.part());
  }
}
