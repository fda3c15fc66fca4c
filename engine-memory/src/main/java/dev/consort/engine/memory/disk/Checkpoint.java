package dev.consort.engine.memory.disk;

import dev.consort.algebra.Table;
import dev.consort.engine.memory.rows.Decoding;
import dev.consort.engine.memory.rows.Dictionary;
import dev.consort.engine.memory.rows.Encoder;
import dev.consort.engine.memory.rows.Opening;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.rows.Saving;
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
    Encoder contents = out.contents().number(version.stamp()).number(salt).number(usedTextBytes);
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
    Decoding contents = in.contents();
    long stamp = contents.number();
    long salt = contents.number();
    long usedTextBytes = contents.number();
    Dictionary dictionary = Dictionary.open(in);
    PSortedMap<Table, StoredRows> tables = Committed.noTables();
    for (int count = contents.count(); count > 0; count--) {
      tables = tables.plus(CommitRecord.readTable(contents), StoredRows.of(RowStore.open(in)));
    }
    PSortedMap<String, String> entries = TreePMap.fromSortedMap(CommitRecord.readEntries(contents));
    return new Checkpoint(
        new Committed(stamp, dictionary, dictionary.size(), tables, entries), salt, usedTextBytes);
  }
}
