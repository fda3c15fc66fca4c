package dev.consort.engine.memory.groups;

import dev.consort.algebra.Type;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.algebra.plan.Query;
import dev.consort.engine.memory.joins.Resolver;
import dev.consort.engine.memory.joins.RowSink;
import dev.consort.engine.memory.queries.Producer;
import dev.consort.engine.memory.queries.QueryCompiler;
import dev.consort.engine.memory.queries.RowBuffer;
import dev.consort.engine.memory.rows.Coding;
import dev.consort.engine.memory.rows.Heap;
import dev.consort.engine.memory.rows.RowStore;
import dev.consort.engine.memory.tables.TableRef;
import dev.consort.engine.memory.tables.TableSpace;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Answers {@link GroupedQuery.Ordered}. A large group that has to be read again is kept in order
 * from then on, so that its next minimum, percentile or top rows cost a logarithm.
 */
final class OrderedProducer implements Producer {
  /** A smaller group is read again about as quickly as it is kept in order. */
  private static final int LARGE = 64;

  /** The same where each of its rows has to be joined again. */
  private static final int LARGE_IF_JOINED = 16;

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Group(List<@Nullable Object> key, SortedBag[] orders) {}

  private final TableSpace space;
  private final TableRef wanted;
  private final TableRef unknown;
  private final Producer change;
  private final Producer input;
  private final Producer plain;
  private final Set<TableRef> inputs = new HashSet<>();
  private final GroupOrders orders;
  private final Supplier<KeptOrders> kept;
  private final Coding[] inputCodings;
  private final Coding[] codings;

  OrderedProducer(
      GroupedQuery.Ordered query,
      GroupOrders orders,
      Supplier<KeptOrders> kept,
      Resolver tables,
      QueryCompiler queries) {
    List<Type> types = query.input().types();
    this.space = queries.space();
    this.wanted = tables.ref(query.keys());
    this.unknown = space.local();
    Resolver narrowed = tables.with(query.keys(), unknown);
    this.change = queries.compile(Query.talliedRowsOf(query.change(), types), tables);
    this.plain = queries.compile(query.groups(), narrowed);
    this.input =
        queries.compile(
            query.input(),
            table -> {
              if (table.isRows()) {
                inputs.add(narrowed.ref(table));
              }
              return narrowed.ref(table);
            });
    this.orders = orders;
    this.kept = kept;
    this.inputCodings = Coding.of(types);
    this.codings = Coding.of(query.types());
  }

  @Override
  public void run(RowSink sink) {
    KeptOrders cache = kept.get();
    Map<List<@Nullable Object>, SortedBag[]> groups = cache.toUpdate(inputs, space);
    if (!groups.isEmpty()) {
      applyChange(groups);
    }
    if (wanted.live() == 0) {
      return;
    }
    RowBuffer out = new RowBuffer(codings.length, sink);
    Consumer<@Nullable Object[]> results = row -> out.add(row, codings, space.dictionary(), 1);
    unknown.set(answerKnown(groups, results));
    if (unknown.live() > 0) {
      if (cache.rereadsAgain() && space.writes()) {
        for (Group group : reread()) {
          orders.results(group.key(), group.orders(), results);
          if (isLarge(group.orders()) && Heap.hasRoomFor(0)) {
            groups.put(group.key(), group.orders());
          }
        }
      } else {
        plain.run(sink);
      }
    }
    out.flush();
  }

  private void applyChange(Map<List<@Nullable Object>, SortedBag[]> groups) {
    @Nullable Object[] row = new Object[inputCodings.length];
    change.run(
        (columns, weights, count) -> {
          for (int at = 0; at < count; at++) {
            for (int column = 0; column < row.length; column++) {
              row[column] = inputCodings[column].decode(columns[column][at], space.dictionary());
            }
            SortedBag[] group = groups.get(keyOf(row));
            if (group != null) {
              orders.change(group, row, Math.toIntExact(weights[at]));
              if (Stream.of(group).allMatch(SortedBag::isEmpty)) {
                groups.remove(keyOf(row));
              }
            }
          }
        });
  }

  /** Gives the keys that are left. */
  private RowStore answerKnown(
      Map<List<@Nullable Object>, SortedBag[]> groups, Consumer<@Nullable Object[]> results) {
    RowStore keys = wanted.rows();
    RowStore left = new RowStore(keys.width());
    for (int row = 0; row < keys.size(); row++) {
      if (keys.diedAt(row) != 0) {
        continue;
      }
      List<@Nullable Object> key = new ArrayList<>();
      for (int column : orders.keys()) {
        key.add(inputCodings[column].decode(keys.cell(row, key.size()), space.dictionary()));
      }
      SortedBag[] group = groups.get(key);
      if (group == null) {
        left.appendCopy(keys, row, 1);
      } else {
        orders.results(key, group, results);
      }
    }
    return left;
  }

  private List<Group> reread() {
    return Gathering.groups(
        input,
        List.of(orders.keys()),
        inputCodings,
        space,
        new Gathering.Groups<Group>() {
          @Override
          public Group start(int set, @Nullable Object[] member) {
            return new Group(keyOf(member), orders.empty());
          }

          @Override
          public void add(Group group, @Nullable Object[] row, long weight) {
            orders.change(group.orders(), row, 1);
          }
        });
  }

  private List<@Nullable Object> keyOf(@Nullable Object[] row) {
    List<@Nullable Object> key = new ArrayList<>(orders.keys().size());
    orders.keys().forEach(column -> key.add(row[column]));
    return key;
  }

  private boolean isLarge(SortedBag[] group) {
    int least = inputs.size() > 1 ? LARGE_IF_JOINED : LARGE;
    return Stream.of(group).anyMatch(values -> values.size() >= least);
  }
}
