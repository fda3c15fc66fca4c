package dev.consort.wire.transactions;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.evaluation.groups.RowOrder;
import dev.consort.algebra.functions.Literals;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.engine.Transaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A node's rows, as one transaction of the engine has them. */
public record StoredTable(String node, List<Type> types) {
  private static final AtomicLong KEY_TABLES = new AtomicLong();

  /** Gives the rows that have one of some keys, which all differ. A null matches a null. */
  void find(
      Transaction transaction,
      List<Integer> columns,
      Collection<@Nullable Object[]> keys,
      Consumer<@Nullable Object[]> rows) {
    List<@Nullable Object[]> left = new ArrayList<>();
    Table table = Table.rows(node);
    for (@Nullable Object[] key : keys) {
      if (!left.isEmpty() || !transaction.tryFind(table, types, columns, key, rows)) {
        left.add(key);
      }
    }
    if (!left.isEmpty()) {
      query(transaction, columns, left, rows);
    }
  }

  /** Gives the rows that meet some conditions on atom 0. */
  void scan(Transaction transaction, List<Expr> conditions, Consumer<@Nullable Object[]> rows) {
    transaction.read(Query.copies(types, List.of(all().where(conditions))), rows);
  }

  List<Type> typesOf(List<Integer> columns) {
    return columns.stream().map(types::get).toList();
  }

  /** A map whose keys are values of these columns, and are equal where SQL holds them so. */
  public <V> Map<@Nullable Object[], V> byKey(List<Integer> columns) {
    return new TreeMap<>(RowOrder.total(List.of(), typesOf(columns)));
  }

  public static @Nullable Object[] keyOf(@Nullable Object[] row, List<Integer> columns) {
    @Nullable Object[] key = new Object[columns.size()];
    for (int at = 0; at < key.length; at++) {
      key[at] = row[columns.get(at)];
    }
    return key;
  }

  public List<Integer> allColumns() {
    return IntStream.range(0, types.size()).boxed().toList();
  }

  Term all() {
    return Term.copying(Atom.scan(node), types);
  }

  private void query(
      Transaction transaction,
      List<Integer> columns,
      List<@Nullable Object[]> keys,
      Consumer<@Nullable Object[]> rows) {
    List<Expr> match = new ArrayList<>();
    for (int at = 0; at < columns.size(); at++) {
      int part = at;
      Type type = types.get(columns.get(at));
      Object first = keys.get(0)[at];
      Expr wanted =
          keys.size() > 1
              ? new Expr.Field(1, at, type)
              : first == null ? Expr.nullOf(type) : Literals.of(first, type);
      boolean hasNull = keys.stream().anyMatch(key -> key[part] == null);
      match.add(
          Expr.test(
              hasNull ? Function.SAME : Function.EQUAL,
              new Expr.Field(0, columns.get(at), type),
              wanted));
    }
    if (keys.size() == 1) {
      scan(transaction, match, rows);
      return;
    }
    Table wanted = new Table("#keys" + KEY_TABLES.incrementAndGet(), "wanted");
    transaction.load(wanted, typesOf(columns), sink -> keys.forEach(sink));
    transaction.read(
        Query.copies(types, List.of(all().joining(Atom.scan(wanted)).where(match))), rows);
    transaction.run(List.of(new Step.Drop(wanted)));
  }
}
