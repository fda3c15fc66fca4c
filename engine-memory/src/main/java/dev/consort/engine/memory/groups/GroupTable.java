package dev.consort.engine.memory.groups;

import dev.consort.engine.memory.joins.RowSink;
import dev.consort.engine.memory.rows.Coding;
import dev.consort.engine.memory.rows.Heap;
import dev.consort.engine.memory.rows.Probes;
import dev.consort.engine.memory.rows.ValueDictionary;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some of the groups of one grouping set. It hands each row, as values, to its group. */
final class GroupTable<G> implements RowSink {
  /** About what a group's objects take. */
  private static final int GROUP_BYTES = 256;

  private final int set;
  private final Coding[] codings;
  private final ValueDictionary dictionary;
  private final Gathering.Groups<G> kind;
  private final GroupNumbers numbers;
  private final List<G> groups = new ArrayList<>();
  private final @Nullable Object[] row;

  GroupTable(
      int set,
      GroupNumbers numbers,
      Coding[] codings,
      ValueDictionary dictionary,
      Gathering.Groups<G> kind) {
    this.set = set;
    this.numbers = numbers;
    this.codings = codings;
    this.dictionary = dictionary;
    this.kind = kind;
    this.row = new Object[codings.length];
  }

  List<G> groups() {
    return groups;
  }

  @Override
  public synchronized void accept(long[][] columns, long[] weights, int count) {
    if (count == Probes.VECTOR) {
      Heap.reserve((long) count * GROUP_BYTES);
    }
    int[] groupOf = numbers.of(columns, count);
    for (int at = 0; at < count; at++) {
      for (int column = 0; column < codings.length; column++) {
        long code = columns[column][at];
        if (at == 0 || code != columns[column][at - 1]) {
          row[column] = codings[column].decode(code, dictionary);
        }
      }
      if (groupOf[at] == groups.size()) {
        groups.add(kind.start(set, row));
      }
      kind.add(groups.get(groupOf[at]), row, weights[at]);
    }
  }
}
