package dev.consort.engine.memory;

import dev.consort.algebra.Table;
import dev.consort.engine.FileShelf;
import dev.consort.engine.memory.disk.BlockFile;
import dev.consort.engine.memory.disk.BlockFileWriter;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.rows.ValueDictionary;
import dev.consort.engine.memory.tables.TableSpace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** A table in a block file of its own, with just the dictionary entries that it uses. */
record ShelvedRows(TableSpace space) implements FileShelf.RowFiles {
  @Override
  public String ending() {
    return ".rows";
  }

  @Override
  public void save(Table table, Path file) throws IOException {
    ValueDictionary own = new ValueDictionary();
    RowStore rows = space.ref(table).copy();
    rows.recode(code -> own.code(space.dictionary().value(code)));
    try (BlockFileWriter out = new BlockFileWriter(file)) {
      own.save(out);
      rows.save(out);
      out.finish(false);
    } catch (UncheckedIOException e) {
      throw new IOException(e.getCause());
    }
  }

  @Override
  public long load(Path file, Table table) throws IOException {
    try (BlockFile in = BlockFile.open(file)) {
      ValueDictionary own = ValueDictionary.open(in);
      RowStore saved = RowStore.open(in);
      RowStore rows = saved.copy(saved.size(), space.stamp());
      rows.recode(code -> space.dictionary().code(own.value(code)));
      space.ref(table).set(rows);
      return rows.live();
    }
  }
}
