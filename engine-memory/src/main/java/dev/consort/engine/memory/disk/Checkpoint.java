package dev.consort.engine.memory.disk;

import dev.consort.algebra.Table;
import dev.consort.engine.memory.rows.ByteReading;
import dev.consort.engine.memory.rows.ByteWriting;
import dev.consort.engine.memory.rows.Opening;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.rows.Saving;
import dev.consort.engine.memory.rows.ValueDictionary;
import dev.consort.engine.memory.tables.Committed;
import dev.consort.engine.memory.tables.StoredRows;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * One whole version, as a block file holds it.
 *
 * @param salt what the checksums of the following log's records start from
 * @param usedTextBytes how much of the dictionary was in use when that was last found out
 */
record Checkpoint(Committed version, long salt, long usedTextBytes) {
  void save(Saving out) {
    ByteWriting contents =
        out.contents().number(version.stamp()).number(salt).number(usedTextBytes);
    version.dictionary().save(out);
    contents.number(version.tables().size());
    version
        .tables()
        .forEach(
            (table, rows) -> {
              CommitRecord.write(table, contents);
              rows.store().save(out);
            });
    CommitRecord.write(version.entries(), contents);
  }

  static Checkpoint open(Opening in) {
    ByteReading contents = in.contents();
    long stamp = contents.number();
    long salt = contents.number();
    long usedTextBytes = contents.number();
    ValueDictionary dictionary = ValueDictionary.open(in);
    PSortedMap<Table, StoredRows> tables = Committed.noTables();
    for (int count = contents.count(); count > 0; count--) {
      tables = tables.plus(CommitRecord.readTable(contents), StoredRows.of(RowStore.open(in)));
    }
    PSortedMap<String, String> entries = TreePMap.fromSortedMap(CommitRecord.readEntries(contents));
    return new Checkpoint(
        new Committed(stamp, dictionary, dictionary.size(), tables, entries), salt, usedTextBytes);
  }
}
