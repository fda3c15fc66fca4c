package dev.consort.engine.spark;

import dev.consort.algebra.Table;
import dev.consort.engine.Shelf;
import dev.consort.engine.spark.cluster.Guard;
import dev.consort.engine.spark.warehouse.TableRows;
import dev.consort.engine.spark.warehouse.TableShape;
import dev.consort.engine.spark.warehouse.Warehouse;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.fs.FileStatus;

/**
 * A folder of the warehouse per item, with its rows, their shape and its note. The note comes last,
 * so an item needs no lock.
 */
record FolderShelf(Tables tables, Jobs jobs, ScratchSpace workspace) implements Shelf {
  private static final String ROWS = "/rows";
  private static final String SHAPE = "/shape";
  private static final String NOTE = "/note";

  /** Ends a note, so that one which is being written is not taken for whole. */
  private static final String END = "\n.";

  @Override
  public List<Item> items() {
    return Guard.call(
        () ->
            warehouse().list(warehouse().at("pool")).stream()
                .map(item -> item(item.getPath().getName()))
                .toList());
  }

  @Override
  public boolean mayChange() {
    return true;
  }

  /** Takes a copy, since anyone may remove the item. */
  @Override
  public long borrow(String name, Table table) {
    return Guard.call(
        () -> {
          TableRows rows =
              warehouse()
                  .describe(
                      at(name) + ROWS, TableShape.parse(warehouse().readText(at(name) + SHAPE)));
          tables.put(
              table,
              workspace.isFew(rows)
                  ? workspace.hold(rows)
                  : jobs.copy(rows, false, workspace.newFolder()));
          return tables.count(table);
        });
  }

  @Override
  public Item put(Table table, String note) {
    String name = UUID.randomUUID().toString();
    TableRows rows = tables.get(table);
    return Guard.call(
        () -> {
          TableRows saved =
              workspace.isFew(rows)
                  ? warehouse().save(workspace.hold(rows), at(name) + ROWS)
                  : jobs.copy(rows, false, at(name) + ROWS);
          warehouse().writeText(at(name) + SHAPE, rows.shape().toString());
          annotate(name, note);
          return new Item(name, note, saved.bytes());
        });
  }

  @Override
  public void annotate(String name, String note) {
    Guard.run(() -> warehouse().writeText(at(name) + NOTE, note + END));
  }

  @Override
  public boolean remove(String name) {
    Guard.run(() -> warehouse().delete(at(name)));
    return true;
  }

  @Override
  public void commit() {}

  private Item item(String name) {
    try {
      String note = warehouse().readText(at(name) + NOTE);
      long bytes = warehouse().list(at(name) + ROWS).stream().mapToLong(FileStatus::getLen).sum();
      return new Item(
          name, note.endsWith(END) ? note.substring(0, note.length() - END.length()) : "", bytes);
    } catch (IOException unfinished) {
      return new Item(name, "", 0);
    }
  }

  private String at(String name) {
    return warehouse().at("pool/" + name);
  }

  private Warehouse warehouse() {
    return workspace.warehouse();
  }
}
