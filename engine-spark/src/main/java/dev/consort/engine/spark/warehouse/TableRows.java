package dev.consort.engine.spark.warehouse;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;

/** A table's rows: those of some files, and a few that the driver holds until they are saved. */
public record TableRows(TableShape shape, List<DataFile> files, List<@Nullable Object[]> held) {
  public static TableRows in(TableShape shape, List<DataFile> files) {
    return new TableRows(shape, files, List.of());
  }

  public static TableRows holding(TableShape shape, List<@Nullable Object[]> held) {
    return new TableRows(shape, List.of(), held);
  }

  public long count() {
    return files.stream().mapToLong(DataFile::recordCount).sum() + held.size();
  }

  /** The size of its files. */
  public long bytes() {
    return files.stream().mapToLong(DataFile::fileSizeInBytes).sum();
  }

  public TableRows plus(TableRows more) {
    return new TableRows(
        shape,
        Stream.concat(files.stream(), more.files.stream()).toList(),
        Stream.concat(held.stream(), more.held.stream()).toList());
  }

  /** The held rows, and those of some of the files. */
  public TableRows keeping(Predicate<DataFile> test) {
    return new TableRows(shape, files.stream().filter(test).toList(), held);
  }

  /** The rows of the files that a part of it lacks. */
  public TableRows filesOutside(TableRows part) {
    Set<String> taken = part.locations().collect(Collectors.toSet());
    return in(shape, files.stream().filter(file -> !taken.contains(file.location())).toList());
  }

  public Stream<String> locations() {
    return files.stream().map(DataFile::location);
  }
}
