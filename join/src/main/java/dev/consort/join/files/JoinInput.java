package dev.consort.join.files;

import dev.consort.formats.Header;
import dev.consort.formats.Input;
import dev.consort.formats.ReadOptions;
import dev.consort.formats.RecordReader;
import dev.consort.formats.WantedColumn;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One side of a join.
 *
 * @param keys the names of its key columns
 * @param ignoresCase whether its keys match in any case
 * @param columns those to print, in order; null for all
 */
public record JoinInput(
    Input input,
    ReadOptions options,
    List<String> keys,
    KeyNumbers numbers,
    boolean ignoresCase,
    @Nullable List<String> columns) {
  public JoinInput {
    keys = List.copyOf(keys);
    columns = columns == null ? null : List.copyOf(columns);
  }

  public JoinInput(Input input, ReadOptions options, List<String> keys) {
    this(input, options, keys, KeyNumbers.PLAIN, false, null);
  }

  /** The columns that the input must have. */
  List<WantedColumn> required() {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    return Stream.concat(keys.stream(), columns == null ? Stream.empty() : columns.stream())
        .filter(names::add)
        .map(WantedColumn::named)
        .toList();
  }

  /** Where some named columns are in its records. */
  int[] positions(List<String> names, RecordReader records) {
    return new Header(records.columns(), input.name(), 0)
        .positions(names.stream().map(WantedColumn::named).toList());
  }
}
