package dev.consort.sql.rows;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.Node;
import dev.consort.algebra.Type;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.algebra.groups.Cut;
import dev.consort.algebra.groups.Grouping;
import dev.consort.algebra.groups.WindowCall;
import dev.consort.algebra.groups.WindowFunction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Puts rows under grouped nodes. Positions count the rows' variables; the keys of a correlation
 * come after those, and join every group and partition.
 */
public final class Groups {
  private final Context context;
  private final List<Field> columns;
  private final Correlation input;
  private final List<Field> stored;

  public Groups(Rows rows, Context context) {
    this.context = context;
    columns = rows.variables();
    input = Correlation.of(rows, context, true);
    stored = input.withKeys(columns);
  }

  /** One row per group of each set, with its keys under their own variables. */
  public Rows aggregate(List<List<Integer>> sets, Map<Field, AggregateCall> calls) {
    List<List<Integer>> together = new ArrayList<>();
    List<List<List<Integer>>> batches = new ArrayList<>(List.of(together));
    for (List<Integer> written : sets) {
      List<Integer> set = written.stream().distinct().sorted().toList();
      // An outer row with no stored group still has its grand total, which must be told apart.
      if (together.contains(set) || (set.isEmpty() && !input.links().isEmpty())) {
        batches.add(List.of(set));
      } else {
        together.add(set);
      }
    }
    batches.removeIf(List::isEmpty);
    List<Field> keys = keysOf(sets).stream().map(columns::get).toList();
    List<Field> results = concat(keys, List.copyOf(calls.keySet()));
    Rows all =
        Rows.sum(
            batches.stream()
                .map(batch -> aggregateBatch(batch, calls))
                .map(rows -> rows.withNulls(keys.stream().filter(it -> !rows.defines(it)).toList()))
                .map(rows -> rows.select(results))
                .toList());
    return sets.equals(List.of(List.of())) ? all.asExactlyOne() : all;
  }

  private Rows aggregateBatch(List<List<Integer>> sets, Map<Field, AggregateCall> wanted) {
    Map<Field, AggregateCall> calls = new LinkedHashMap<>();
    Map<Field, Expr> masks = new LinkedHashMap<>();
    wanted.forEach(
        (result, call) -> {
          if (call.function() == AggregateFunction.GROUPING && sets.size() == 1) {
            masks.put(result, Expr.of(Grouping.mask(call.arguments(), sets.get(0))));
          } else {
            calls.put(result, call);
          }
        });
    boolean total = sets.equals(List.of(List.of()));
    if (calls.isEmpty() && total) {
      return Rows.UNIT.with(List.copyOf(masks.keySet()), List.copyOf(masks.values()));
    }
    Grouping grouping =
        new Grouping(withKeys(keysOf(sets)), sets.stream().map(this::withKeys).toList());
    List<Field> keys = grouping.keys().stream().map(stored::get).toList();
    List<AggregateCall> list = List.copyOf(calls.values());
    String node =
        calls.isEmpty() && sets.size() == 1
            ? context.store().add("distinct", input.rows(), keys, Node.Distinct::new)
            : add(
                "groups",
                (name, types, terms) -> new Node.Aggregate(name, types, terms, grouping, list));
    if (sets.size() == 1) {
      context.store().declareKey(node, IntStream.range(0, keys.size()).boxed().toList());
    }
    List<Field> results = List.copyOf(calls.keySet());
    List<Field> own = keys.subList(0, keys.size() - input.keys().size());
    Rows rows = input.read(node, concat(keys, results), concat(own, results));
    if (total && !input.links().isEmpty()) {
      List<Expr> ofNothing = list.stream().map(Groups::ofNoRows).toList();
      rows = Rows.sum(List.of(rows, Existence.of(rows, context).absent().with(results, ofNothing)));
    }
    return rows.with(List.copyOf(masks.keySet()), List.copyOf(masks.values()));
  }

  private static Expr ofNoRows(AggregateCall call) {
    AggregateFunction function = call.function();
    return function == AggregateFunction.COUNT || function == AggregateFunction.REGR_COUNT
        ? Expr.of(0)
        : Expr.nullOf(call.type());
  }

  /** Each row, with the result of each call over its partition. */
  public Rows window(List<Integer> partition, Map<Field, WindowCall> calls) {
    List<WindowCall> list = List.copyOf(calls.values());
    List<Integer> whole = withKeys(partition);
    String node =
        add("window", (name, types, terms) -> new Node.Window(name, types, terms, whole, list));
    List<Field> inputs = stored.isEmpty() ? List.of(context.fresh(Type.BOOL)) : stored;
    for (int i = 0; i < list.size(); i++) {
      if (list.get(i) instanceof WindowCall.Positional call
          && call.function() == WindowFunction.ROW_NUMBER) {
        context.store().declareKey(node, concat(whole, List.of(inputs.size() + i)));
      }
    }
    List<Field> results = List.copyOf(calls.keySet());
    return input.read(node, concat(inputs, results), concat(columns, results));
  }

  /** The rows that a cut keeps of each partition. */
  public Rows top(List<Integer> partition, Cut cut) {
    List<Integer> whole = withKeys(partition);
    String node = add("top", (name, types, terms) -> new Node.Top(name, types, terms, whole, cut));
    if (cut.limit() <= 1 && !cut.withTies()) {
      context.store().declareKey(node, whole);
    }
    return input.read(node, stored, columns);
  }

  private String add(String kind, HiddenNodes.Maker maker) {
    return context.store().add(kind, input.rows(), stored, maker);
  }

  private List<Integer> withKeys(List<Integer> positions) {
    return concat(positions, IntStream.range(columns.size(), stored.size()).boxed().toList());
  }

  private static List<Integer> keysOf(List<List<Integer>> sets) {
    return sets.stream().flatMap(List::stream).distinct().sorted().toList();
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
