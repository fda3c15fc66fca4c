package dev.consort.engine.memory.groups;

import dev.consort.engine.memory.joins.RowSink;
import dev.consort.engine.memory.queries.Producer;
import dev.consort.engine.memory.queries.RowBuffer;
import dev.consort.engine.memory.rows.Coding;
import dev.consort.engine.memory.rows.Hashing;
import dev.consort.engine.memory.rows.Probes;
import dev.consort.engine.memory.tables.TableSpace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gathers rows into the groups of some grouping sets. Where several threads feed it, each set's
 * groups are spread over a few tables by their keys, so that the threads seldom wait for each
 * other.
 */
final class Gathering<G> implements RowSink {
  /** What is kept for each group. Several threads may call it, each for other groups. */
  interface Groups<G> {
    G start(int set, @Nullable Object[] member);

    /** The array is used again for the next row. */
    void add(G group, @Nullable Object[] row, long weight);
  }

  private static final int TABLE_BITS = 4;

  private final List<List<Integer>> sets;
  private final Coding[] codings;
  private final TableSpace space;
  private final Groups<G> kind;

  /** For each set, its tables. The first rows settle how many there are. */
  private final List<List<GroupTable<G>>> tables = new ArrayList<>();

  private boolean isSpread;

  private Gathering(List<List<Integer>> sets, Coding[] codings, TableSpace space, Groups<G> kind) {
    this.sets = sets;
    this.codings = codings;
    this.space = space;
    this.kind = kind;
  }

  /** The groups of all the sets, set after set. The empty set has its group even with no rows. */
  static <G> List<G> groups(
      Producer input,
      List<List<Integer>> sets,
      Coding[] codings,
      TableSpace space,
      Groups<G> kind) {
    Gathering<G> gathering = new Gathering<>(sets, codings, space, kind);
    input.run(gathering);
    List<G> groups = new ArrayList<>();
    for (int set = 0; set < sets.size(); set++) {
      int before = groups.size();
      if (!gathering.tables.isEmpty()) {
        gathering.tables.get(set).forEach(table -> groups.addAll(table.groups()));
      }
      if (groups.size() == before && sets.get(set).isEmpty()) {
        groups.add(kind.start(set, new Object[codings.length]));
      }
    }
    return groups;
  }

  /** The rows of each partition, a copy at a time. */
  static List<List<@Nullable Object[]>> partitions(
      Producer input, List<Integer> by, Coding[] codings, TableSpace space) {
    return groups(
        input,
        List.of(by),
        codings,
        space,
        new Groups<List<@Nullable Object[]>>() {
          @Override
          public List<@Nullable Object[]> start(int set, @Nullable Object[] member) {
            return new ArrayList<>();
          }

          @Override
          public void add(List<@Nullable Object[]> rows, @Nullable Object[] row, long weight) {
            rows.add(row.clone());
          }
        });
  }

  @Override
  public double worthSharingFrom() {
    return BULK;
  }

  @Override
  public void accept(long[][] columns, long[] weights, int count) {
    if (tables.isEmpty()) {
      makeTables(1, space::probes);
    }
    if (isSpread) {
      Share share = new Spreading();
      share.accept(columns, weights, count);
      share.finish();
    } else {
      for (List<GroupTable<G>> ofSet : tables) {
        ofSet.get(0).accept(columns, weights, count);
      }
    }
  }

  @Override
  public synchronized Share share() {
    if (tables.isEmpty()) {
      makeTables(1 << TABLE_BITS, Probes::new);
      isSpread = true;
    }
    return isSpread ? new Spreading() : RowSink.super.share();
  }

  private void makeTables(int count, Supplier<Probes> probes) {
    for (int set = 0; set < sets.size(); set++) {
      List<GroupTable<G>> ofSet = new ArrayList<>();
      for (int table = 0; table < count; table++) {
        var numbers = new GroupNumbers(sets.get(set), probes.get());
        ofSet.add(new GroupTable<>(set, numbers, codings, space.dictionary(), kind));
      }
      tables.add(ofSet);
    }
  }

  /** One thread's rows, which wait until they fill a vector for their table. */
  private final class Spreading implements Share {
    private final List<RowBuffer> waiting =
        tables.stream()
            .flatMap(List::stream)
            .map(table -> new RowBuffer(codings.length, table))
            .toList();

    @Override
    public void accept(long[][] columns, long[] weights, int count) {
      for (int set = 0; set < sets.size(); set++) {
        long[] hashes = new long[count];
        for (int key : sets.get(set)) {
          for (int at = 0; at < count; at++) {
            hashes[at] = Hashing.mix(hashes[at], columns[key][at]);
          }
        }
        for (int at = 0; at < count; at++) {
          int table = Hashing.finish(hashes[at]) >>> (Integer.SIZE - TABLE_BITS);
          waiting.get((set << TABLE_BITS) + table).add(columns, at, weights[at]);
        }
      }
    }

    @Override
    public void finish() {
      waiting.forEach(RowBuffer::flush);
    }
  }
}
