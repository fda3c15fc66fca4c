package dev.consort.project.browsing;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Transaction;
import dev.consort.planner.Statistics;
import dev.consort.project.sync.Values;
import dev.consort.rules.ParsedRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some of a relation's rows, a page at a time. The database searches, sorts and cuts them. */
public final class Pages {
  private static final String ANY_NAME = "row";

  private final Transaction transaction;
  private final Relation relation;
  private final Statistics statistics;
  private final Term selected;
  private final List<SortKey> order;
  private final Map<List<@Nullable Object>, Long> counted = new HashMap<>();

  /**
   * Rows in order, once per copy.
   *
   * @param next where the following page starts, if there is one
   */
  public record Page(List<List<@Nullable Object>> rows, Optional<Position> next) {}

  /** Users get one from {@link dev.consort.project.Snapshot#pages}. */
  public Pages(
      Transaction transaction, Relation relation, Statistics statistics, Selection selection) {
    this.transaction = transaction;
    this.relation = relation;
    this.statistics = statistics;
    SelectedRows wanted = new SelectedRows(relation, selection);
    this.selected = wanted.term();
    this.order = wanted.order();
  }

  /** The rows of all pages together. */
  public long count() {
    return selected.conditions().isEmpty() ? statistics.rows() : count(List.of(selected));
  }

  /** Streams every row. */
  public void all(Consumer<List<@Nullable Object>> rows) {
    read(sorted(List.of(selected), order), rows);
  }

  /** Up to {@code limit} rows, from the start or from where another page ended. */
  public Page page(Optional<Position> after, int limit) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    List<Term> rest = List.of(selected);
    if (after.isPresent()) {
      List<@Nullable Object> last = stored(after.get());
      long left = isPastEveryCopy(after.get()) ? 0 : copiesOf(last) - after.get().copies();
      for (long copy = 0; copy < Math.min(left, limit + 1L); copy++) {
        rows.add(Values.visible(relation, last.toArray()));
      }
      rest = following(last, order, false);
    }
    if (rows.size() <= limit) {
      read(new Query.Limited(sorted(rest, order), limit + 1L - rows.size()), rows::add);
    }
    return rows.size() <= limit
        ? new Page(rows, Optional.empty())
        : new Page(rows.subList(0, limit), Optional.of(end(rows.subList(0, limit), after)));
  }

  /** How many rows there are up to a position. */
  public long countUpTo(Position position) {
    List<@Nullable Object> last = stored(position);
    return isPastEveryCopy(position)
        ? count(following(last, reversed(), true))
        : count(following(last, reversed(), false)) + Math.min(position.copies(), copiesOf(last));
  }

  /** The position so many rows before another. It is empty if that is the start, or before it. */
  public Optional<Position> back(Position from, int distance) {
    List<@Nullable Object> last = stored(from);
    long copies = Math.min(from.copies(), copiesOf(last));
    if (copies > distance) {
      return Optional.of(new Position(from.row(), copies - distance));
    }
    long wanted = distance - copies + 1;
    List<List<@Nullable Object>> rows = new ArrayList<>();
    List<Term> earlier = following(last, reversed(), false);
    read(new Query.Limited(sorted(earlier, reversed()), wanted), rows::add);
    if (rows.size() < wanted) {
      return Optional.empty();
    }
    Position reached = end(rows, Optional.empty());
    long all = copiesOf(stored(reached));
    return Optional.of(new Position(reached.row(), all - reached.copies() + 1));
  }

  /** A set has a row once or not at all, so its copies need no counting. */
  private boolean isPastEveryCopy(Position position) {
    return relation.kind() == Relation.Kind.RELATION && position.copies() > 0;
  }

  private List<SortKey> reversed() {
    return order.stream()
        .map(key -> new SortKey(key.column(), !key.descending(), !key.nullsFirst()))
        .toList();
  }

  private Position end(List<List<@Nullable Object>> rows, Optional<Position> start) {
    List<@Nullable Object> last = rows.get(rows.size() - 1);
    String written = Values.fact(nameless(), last).substring(ANY_NAME.length());
    long earlier = start.filter(it -> it.row().equals(written)).map(Position::copies).orElse(0L);
    return new Position(written, earlier + rows.stream().filter(last::equals).count());
  }

  /** A position leaves the name out, however that is spelt. */
  private Relation nameless() {
    return new Relation(
        ANY_NAME, relation.kind(), relation.columns(), relation.unknowns(), relation.place());
  }

  private List<@Nullable Object> stored(Position position) {
    try {
      return ParsedRow.fact(ANY_NAME + position.row(), List.of(nameless())).row();
    } catch (ConsortException misfit) {
      throw Problem.of(
              Problem.Category.INPUT,
              "the position does not fit the columns of `" + relation.name() + "`")
          .withHelp("start again from the first page")
          .exception();
    }
  }

  private long copiesOf(List<@Nullable Object> row) {
    List<Expr> equal =
        IntStream.range(0, row.size()).mapToObj(column -> same(column, row)).toList();
    return counted.computeIfAbsent(row, unused -> count(List.of(selected.where(equal))));
  }

  /**
   * The first key decides for most rows, and engines test one comparison far faster than a CASE.
   */
  private List<Term> following(List<@Nullable Object> row, List<SortKey> keys, boolean withRow) {
    SortKey first = keys.get(0);
    List<Term> terms = new ArrayList<>();
    waysBeyond(row, first).forEach(way -> terms.add(selected.where(way)));
    terms.add(
        selected
            .where(same(first.column(), row))
            .where(isBeyond(row, keys.subList(1, keys.size()), withRow)));
    return terms;
  }

  /** The first column that differs decides. */
  private Expr isBeyond(List<@Nullable Object> row, List<SortKey> keys, boolean ifEqual) {
    List<Expr> cases = new ArrayList<>();
    for (SortKey key : keys) {
      cases.add(Expr.test(Function.NOT, Expr.test(Function.IS_TRUE, same(key.column(), row))));
      cases.add(
          waysBeyond(row, key).stream()
              .reduce((one, other) -> Expr.test(Function.OR, one, other))
              .orElse(Expr.of(false)));
    }
    cases.add(Expr.of(ifEqual));
    return keys.isEmpty() ? Expr.of(ifEqual) : new Expr.Call(Function.CASE, cases, Type.BOOL);
  }

  /** The conditions under which a column sorts after the row's. No two hold at once. */
  private List<Expr> waysBeyond(List<@Nullable Object> row, SortKey key) {
    Expr field = selected.head().get(key.column());
    Expr isNull = SelectedRows.isNull(field);
    Object value = row.get(key.column());
    if (value == null) {
      return key.nullsFirst() ? List.of(Expr.test(Function.NOT, isNull)) : List.of();
    }
    Function comparison = key.descending() ? Function.LESS : Function.GREATER;
    Expr isBeyond = Expr.test(comparison, field, new Expr.Literal(value, field.type()));
    boolean nullsFollow = !key.nullsFirst() && statistics.nullable().get(key.column());
    return nullsFollow ? List.of(isNull, isBeyond) : List.of(isBeyond);
  }

  private Expr same(int column, List<@Nullable Object> row) {
    Expr field = selected.head().get(column);
    Object value = row.get(column);
    return value == null
        ? SelectedRows.isNull(field)
        : Expr.test(Function.EQUAL, field, new Expr.Literal(value, field.type()));
  }

  private Query sorted(List<Term> terms, List<SortKey> keys) {
    return new Query.Sorted(Query.copies(selected.types(), terms), keys);
  }

  private void read(Query query, Consumer<List<@Nullable Object>> rows) {
    transaction.read(query, row -> rows.accept(Values.visible(relation, row)));
  }

  private long count(List<Term> terms) {
    long[] count = {0};
    transaction.read(
        Query.net(
            List.of(Type.BOOL),
            terms.stream().map(term -> term.withHead(List.of(Expr.of(true)))).toList()),
        row -> count[0] = (Long) Objects.requireNonNull(row[1]));
    return count[0];
  }
}
