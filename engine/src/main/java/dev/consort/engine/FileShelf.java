package dev.consort.engine;

import dev.consort.algebra.Table;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A folder in which each item is a file of rows and a note. Writing to the database itself would
 * lock every other process out. The note comes last, by renaming, so an item needs no lock.
 */
public record FileShelf(Path folder, RowFiles files) implements Shelf {
  private static final String NOTE = ".json";
  private static final String UNFINISHED = ".part";

  private static final String OWN_FILE = "[-0-9a-f]{36}\\.[a-z]+";

  /** How an engine writes a table to a file, and reads it back. */
  public interface RowFiles {
    /** Of the files' names, with its dot. */
    String ending();

    void save(Table rows, Path file) throws IOException;

    /** Gives the number of rows. */
    long load(Path file, Table rows) throws IOException;
  }

  @Override
  public List<Item> items() {
    try (Stream<Path> listed = Files.list(folder)) {
      return listed
          .map(file -> file.getFileName().toString())
          .filter(file -> file.matches(OWN_FILE))
          .map(file -> file.substring(0, file.indexOf('.')))
          .distinct()
          .sorted()
          .map(this::item)
          .toList();
    } catch (IOException absentOrUnreadable) {
      return List.of();
    }
  }

  private Item item(String name) {
    try {
      return new Item(
          name, Files.readString(file(name, NOTE)), Files.size(file(name, files.ending())));
    } catch (IOException unfinished) {
      return new Item(name, "", 0);
    }
  }

  @Override
  public boolean mayChange() {
    return Files.isWritable(Files.exists(folder) ? folder : folder.getParent());
  }

  @Override
  public long borrow(String name, Table rows) {
    try {
      return files.load(file(name, files.ending()), rows);
    } catch (IOException e) {
      throw failure("read", e);
    }
  }

  @Override
  public Item put(Table rows, String note) {
    String name = UUID.randomUUID().toString();
    try {
      Files.createDirectories(folder);
      files.save(rows, file(name, files.ending()));
      write(name, note);
      return new Item(name, note, Files.size(file(name, files.ending())));
    } catch (IOException e) {
      throw failure("write to", e);
    }
  }

  @Override
  public void annotate(String name, String note) {
    try {
      write(name, note);
    } catch (IOException e) {
      throw failure("write to", e);
    }
  }

  private void write(String name, String note) throws IOException {
    Path draft = Files.writeString(file(UUID.randomUUID().toString(), UNFINISHED), note);
    Files.move(draft, file(name, NOTE), StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public boolean remove(String name) {
    try {
      for (String ending : List.of(NOTE, files.ending(), UNFINISHED)) {
        Files.deleteIfExists(file(name, ending));
      }
      return true;
    } catch (IOException inUse) {
      return false;
    }
  }

  @Override
  public void commit() {}

  private Path file(String name, String ending) {
    return folder.resolve(name + ending);
  }

  private ConsortException failure(String verb, IOException cause) {
    return new ConsortException(
        List.of(
            Problem.of(Problem.Category.DATABASE, "cannot " + verb + " " + folder + ": " + cause)),
        cause);
  }
}
