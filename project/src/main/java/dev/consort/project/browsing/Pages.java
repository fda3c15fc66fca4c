package dev.consort.project.browsing;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Column;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Transaction;
import dev.consort.project.sync.Values;
import dev.consort.rules.ParsedRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some of a relation's rows, a page at a time. The database searches, sorts and cuts them. */
public final class Pages {
  private static final int MOST_WORDS = 20;
  private static final Pattern SPACE = Pattern.compile("(?U)\\s+");
  private static final String ANY_NAME = "row";

  private final Transaction transaction;
  private final Relation relation;
  private final long size;
  private final Term selected;
  private final List<SortKey> order;

  /**
   * Rows in order, once per copy.
   *
   * @param next where the following page starts, if there is one
   */
  public record Page(List<List<@Nullable Object>> rows, Optional<Position> next) {}

  /** Users get one from {@link dev.consort.project.Snapshot#pages}. */
  public Pages(Transaction transaction, Relation relation, long size, Selection selection) {
    this.transaction = transaction;
    this.relation = relation;
    this.size = size;
    Term all = Term.copying(Atom.scan(relation.node()), relation.storedTypes());
    List<Expr> hidden = all.head().subList(relation.columns().size(), all.head().size());
    this.selected =
        all.where(searching(all.head(), selection.search()))
            .where(selection.isCertain() ? hidden.stream().map(Pages::isNull).toList() : List.of());
    this.order = selection.sort().isEmpty() ? List.of() : List.of(sortKey(selection.sort()));
  }

  /** The rows of all pages together. */
  public long count() {
    return selected.conditions().isEmpty() ? size : count(selected);
  }

  /** Streams every row. */
  public void all(Consumer<List<@Nullable Object>> rows) {
    read(sorted(selected), rows);
  }

  /** Up to {@code limit} rows, from the start or from where another page ended. */
  public Page page(Optional<Position> after, int limit) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    Term rest = selected;
    if (after.isPresent()) {
      List<@Nullable Object> last = stored(after.get());
      long left = count(selected.where(equalling(last))) - after.get().copies();
      for (long copy = 0; copy < Math.min(left, limit + 1L); copy++) {
        rows.add(Values.visible(relation, last.toArray()));
      }
      rest = selected.where(following(last));
    }
    if (rows.size() <= limit) {
      read(new Query.Limited(sorted(rest), limit + 1L - rows.size()), rows::add);
    }
    return rows.size() <= limit
        ? new Page(rows, Optional.empty())
        : new Page(rows.subList(0, limit), Optional.of(end(rows.subList(0, limit), after)));
  }

  private Position end(List<List<@Nullable Object>> rows, Optional<Position> start) {
    List<@Nullable Object> last = rows.get(rows.size() - 1);
    String written = Values.fact(relation, last).substring(relation.name().length());
    long earlier = start.filter(it -> it.row().equals(written)).map(Position::copies).orElse(0L);
    return new Position(written, earlier + rows.stream().filter(last::equals).count());
  }

  /** A view's name need not be one that a rule could write. */
  private List<@Nullable Object> stored(Position position) {
    Relation renamed =
        new Relation(
            ANY_NAME, relation.kind(), relation.columns(), relation.unknowns(), relation.place());
    try {
      return ParsedRow.fact(ANY_NAME + position.row(), List.of(renamed)).row();
    } catch (ConsortException misfit) {
      throw Problem.of(
              Problem.Category.INPUT,
              "the position does not fit the columns of `" + relation.name() + "`")
          .withHelp("start again from the first page")
          .exception();
    }
  }

  private List<Expr> equalling(List<@Nullable Object> row) {
    return IntStream.range(0, row.size()).mapToObj(column -> same(column, row)).toList();
  }

  /** The first column that differs decides. */
  private Expr following(List<@Nullable Object> row) {
    List<Expr> cases = new ArrayList<>();
    for (SortKey key : SortKey.total(order, row.size())) {
      Expr field = selected.head().get(key.column());
      Object value = row.get(key.column());
      cases.add(Expr.test(Function.NOT, Expr.test(Function.IS_TRUE, same(key.column(), row))));
      cases.add(
          value == null
              ? Expr.of(false)
              : Expr.test(
                  Function.OR,
                  isNull(field),
                  Expr.test(
                      key.descending() ? Function.LESS : Function.GREATER,
                      field,
                      new Expr.Literal(value, field.type()))));
    }
    cases.add(Expr.of(false));
    return new Expr.Call(Function.CASE, cases, Type.BOOL);
  }

  private Expr same(int column, List<@Nullable Object> row) {
    Expr field = selected.head().get(column);
    Object value = row.get(column);
    return value == null
        ? isNull(field)
        : Expr.test(Function.EQUAL, field, new Expr.Literal(value, field.type()));
  }

  private static Expr isNull(Expr field) {
    return Expr.test(Function.IS_NULL, field);
  }

  private static List<Expr> searching(List<Expr> fields, String search) {
    List<String> words = SPACE.splitAsStream(search).filter(word -> !word.isEmpty()).toList();
    if (words.size() > MOST_WORDS) {
      throw Problem.of(Problem.Category.LIMIT, "a search has at most " + MOST_WORDS + " words")
          .exception();
    }
    if (search.indexOf(0) >= 0) {
      throw Problem.of(Problem.Category.INPUT, "a search cannot hold the character U+0000")
          .exception();
    }
    return words.stream()
        .map(word -> Functions.call("or", fields.stream().map(it -> holds(it, word)).toList()))
        .toList();
  }

  private static Expr holds(Expr field, String word) {
    Expr text = Functions.call("lower", Functions.cast(field, Type.TEXT));
    Expr found = Functions.call("strpos", text, Functions.call("lower", Expr.of(word)));
    return Expr.test(Function.GREATER, found, Expr.of(0));
  }

  /** Nulls come last in both directions. */
  private SortKey sortKey(String sort) {
    List<String> names = relation.columns().stream().map(Column::name).toList();
    for (int column = 0; column < names.size(); column++) {
      if (sort.equalsIgnoreCase(names.get(column))) {
        return SortKey.ascending(column);
      }
      if (sort.equalsIgnoreCase("-" + names.get(column))) {
        return new SortKey(column, true, false);
      }
    }
    throw Problem.of(
            Problem.Category.INPUT, "`" + relation.name() + "` has no column `" + sort + "`")
        .withHelp(Spelling.didYouMean(sort, names, "it has " + String.join(", ", names)))
        .exception();
  }

  private Query sorted(Term term) {
    return new Query.Sorted(Query.copies(term.types(), List.of(term)), order);
  }

  private void read(Query query, Consumer<List<@Nullable Object>> rows) {
    transaction.read(query, row -> rows.accept(Values.visible(relation, row)));
  }

  private long count(Term term) {
    long[] count = {0};
    transaction.read(
        Query.net(List.of(Type.BOOL), List.of(term.withHead(List.of(Expr.of(true))))),
        row -> count[0] = (Long) Objects.requireNonNull(row[1]));
    return count[0];
  }
}
