package dev.consort.wire.transactions;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Literals;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.engine.Transaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A node's rows, as one transaction of the engine has them. */
public record StoredTable(String node, List<Type> types) {
  private static final AtomicLong KEY_TABLES = new AtomicLong();

  public List<Integer> allColumns() {
    return IntStream.range(0, types.size()).boxed().toList();
  }

  /** A key whose values are one where SQL holds them equal. */
  public MatchKey key(List<Integer> columns) {
    List<Type> own = columns.stream().map(types::get).toList();
    return new MatchKey(columns, own, own.stream().anyMatch(Type::hasVariants));
  }

  /** A key that tells apart all values that print differently. */
  MatchKey exactKey(List<Integer> columns) {
    return new MatchKey(columns, columns.stream().map(types::get).toList(), false);
  }

  /** Gives the rows that have one of some values of a key, which all differ. Nulls match. */
  void find(
      Transaction transaction,
      MatchKey key,
      Collection<List<@Nullable Object>> wanted,
      Consumer<@Nullable Object[]> rows) {
    List<List<@Nullable Object>> left = new ArrayList<>();
    Table table = Table.rows(node);
    for (List<@Nullable Object> values : wanted) {
      if (key.isLoose()
          || !left.isEmpty()
          || !transaction.tryFind(table, types, key.columns(), values.toArray(), rows)) {
        left.add(values);
      }
    }
    if (!left.isEmpty()) {
      query(transaction, key, left, rows);
    }
  }

  /** Gives the rows that meet some conditions on atom 0. */
  void scan(Transaction transaction, List<Expr> conditions, Consumer<@Nullable Object[]> rows) {
    transaction.read(Query.copies(types, List.of(all().where(conditions))), rows);
  }

  Term all() {
    return Term.copying(Atom.scan(node), types);
  }

  private void query(
      Transaction transaction,
      MatchKey key,
      List<List<@Nullable Object>> wanted,
      Consumer<@Nullable Object[]> rows) {
    List<Expr> own = IntStream.range(0, key.columns().size()).mapToObj(key::part).toList();
    List<Expr> match = new ArrayList<>();
    for (Expr part : own) {
      int at = match.size();
      Object first = wanted.get(0).get(at);
      Expr value =
          wanted.size() > 1
              ? new Expr.Field(1, at, part.type())
              : first == null ? Expr.nullOf(part.type()) : Literals.of(first, part.type());
      boolean hasNull = wanted.stream().anyMatch(values -> values.get(at) == null);
      match.add(Expr.test(hasNull ? Function.SAME : Function.EQUAL, part, value));
    }
    if (wanted.size() == 1) {
      scan(transaction, match, rows);
      return;
    }
    Table keys = new Table("#keys" + KEY_TABLES.incrementAndGet(), "wanted");
    transaction.load(
        keys,
        own.stream().map(Expr::type).toList(),
        sink -> wanted.forEach(values -> sink.accept(values.toArray())));
    transaction.read(
        Query.copies(types, List.of(all().joining(Atom.scan(keys)).where(match))), rows);
    transaction.run(List.of(new Step.Drop(keys)));
  }
}
