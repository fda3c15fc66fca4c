package dev.consort.engine.memory.groups;

import dev.consort.engine.memory.joins.RowSink;
import dev.consort.engine.memory.queries.Producer;
import dev.consort.engine.memory.rows.Coding;
import dev.consort.engine.memory.rows.Heap;
import dev.consort.engine.memory.rows.Probes;
import dev.consort.engine.memory.rows.ValueDictionary;
import dev.consort.engine.memory.tables.TableSpace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A sink that hands each row, as values, to its group in each of some grouping sets. */
final class Gathering<G> implements RowSink {
  /** What is kept for each group. */
  interface Groups<G> {
    G start(int set, @Nullable Object[] member);

    /** The array is used again for the next row. */
    void add(G group, @Nullable Object[] row, long weight);
  }

  /** About what a group's objects take. */
  private static final int GROUP_BYTES = 256;

  private final List<List<Integer>> sets;
  private final Coding[] codings;
  private final TableSpace space;
  private final Groups<G> kind;
  private final @Nullable GroupNumbers[] numbers;
  private final List<List<G>> groups = new ArrayList<>();
  private final @Nullable Object[] row;

  Gathering(List<List<Integer>> sets, Coding[] codings, TableSpace space, Groups<G> kind) {
    this.sets = sets;
    this.codings = codings;
    this.space = space;
    this.kind = kind;
    this.numbers = new GroupNumbers[sets.size()];
    this.row = new Object[codings.length];
    sets.forEach(set -> groups.add(new ArrayList<>()));
  }

  /** The rows of each partition, a copy at a time. */
  static List<List<@Nullable Object[]>> partitions(
      Producer input, List<Integer> by, Coding[] codings, TableSpace space) {
    Gathering<List<@Nullable Object[]>> gathering =
        new Gathering<>(
            List.of(by),
            codings,
            space,
            new Groups<>() {
              @Override
              public List<@Nullable Object[]> start(int set, @Nullable Object[] member) {
                return new ArrayList<>();
              }

              @Override
              public void add(List<@Nullable Object[]> rows, @Nullable Object[] row, long weight) {
                rows.add(row.clone());
              }
            });
    input.run(gathering);
    return gathering.groups(0);
  }

  List<G> groups(int set) {
    return groups.get(set);
  }

  @Override
  public double worthSharingFrom() {
    return BULK;
  }

  @Override
  public void accept(long[][] columns, long[] weights, int count) {
    if (count == Probes.VECTOR) {
      Heap.reserve((long) count * GROUP_BYTES);
    }
    ValueDictionary dictionary = space.dictionary();
    for (int set = 0; set < numbers.length; set++) {
      GroupNumbers numbering = numbers[set];
      if (numbering == null) {
        numbering = new GroupNumbers(sets.get(set), codings, space);
        numbers[set] = numbering;
      }
      int[] groupOf = numbering.of(columns, count);
      List<G> known = groups.get(set);
      for (int at = 0; at < count; at++) {
        for (int column = 0; column < codings.length; column++) {
          long code = columns[column][at];
          if (at == 0 || code != columns[column][at - 1]) {
            row[column] = codings[column].decode(code, dictionary);
          }
        }
        if (groupOf[at] == known.size()) {
          known.add(kind.start(set, row));
        }
        kind.add(known.get(groupOf[at]), row, weights[at]);
      }
    }
  }
}
