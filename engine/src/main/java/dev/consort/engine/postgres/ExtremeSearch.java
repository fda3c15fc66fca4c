package dev.consort.engine.postgres;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.algebra.groups.Summary;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.algebra.plan.Query;
import dev.consort.engine.sql.QuerySql;
import dev.consort.engine.sql.Scope;
import dev.consort.engine.sql.Select;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the {@code min} and {@code max} of a few groups at the two ends of an index, without
 * reading the groups' rows.
 *
 * <pre>
 * before   max(amount) by city  from keys, store, sale
 * after    max(amount) by city  from keys, store, (each store's first and last sale by amount)
 * </pre>
 *
 * @param value the one column that all the summary's calls read
 */
record ExtremeSearch(Summary summary, Term term, Expr.Field value) {
  /** Those that a B-tree of the stored column orders as the aggregates do. */
  private static final Set<Type.Kind> ORDERED =
      EnumSet.of(
          Type.Kind.INT,
          Type.Kind.DECIMAL,
          Type.Kind.DATE,
          Type.Kind.TIMESTAMP,
          Type.Kind.TIMESTAMPTZ);

  /** Stands in for the join of the other atoms. */
  private static final Table STARTS = new Table("#extremes", "starts");

  /** Stands in for the searched table, which the term may read a second time. */
  private static final Table ENDS = new Table("#extremes", "ends");

  /** Empty unless the two ends give the same answer as all the rows. */
  static Optional<ExtremeSearch> of(Query query) {
    if (!(query instanceof GroupedQuery.Summarised grouped
        && grouped.summary().hiddenTotals().isEmpty()
        && !grouped.summary().grouping().hasSeveralSets()
        && grouped.summary().calls().stream().allMatch(ExtremeSearch::isExtreme)
        && grouped.input() instanceof Query.Sum sum
        && sum.form() == Query.Form.COPIES
        && sum.terms().size() == 1)) {
      return Optional.empty();
    }
    Term term = sum.terms().get(0);
    List<Expr> values =
        grouped.summary().calls().stream()
            .map(call -> term.head().get(call.arguments().get(0)))
            .distinct()
            .toList();
    return values.size() == 1 && values.get(0) instanceof Expr.Field field
        ? Optional.of(new ExtremeSearch(grouped.summary(), term, field))
            .filter(search -> search.isSound() && search.reachesAllOthersFirst())
        : Optional.empty();
  }

  Table table() {
    return ((Atom.Scan) term.atoms().get(value.atom())).table();
  }

  /** The columns that the other atoms fix. */
  List<Index.Key> keys() {
    return Lookups.keys(value.atom(), term.conditions(), others()).stream()
        .distinct()
        .sorted(Comparator.comparingInt(Index.Key::column))
        .toList();
  }

  /**
   * The other atoms are joined apart. The server would otherwise be free to search the index before
   * it has joined them all, once for every pair of their rows, and at times it thinks that cheaper.
   */
  Select select(PostgresDialect dialect, Scope scope) {
    List<Expr> fixing = fixing();
    List<Expr> carried =
        Stream.concat(term.head().stream(), fixing.stream())
            .flatMap(Expr::fields)
            .filter(field -> field.atom() != value.atom())
            .distinct()
            .map(Expr.class::cast)
            .toList();
    UnaryOperator<Expr> afterJoin =
        expression ->
            expression.substitute(
                field ->
                    field.atom() == value.atom()
                        ? new Expr.Field(1, field.column(), field.type())
                        : new Expr.Field(0, carried.indexOf(field), field.type()));
    var sql = new QuerySql(dialect);
    Select starts = sql.select(joinOfOthers(carried, fixing), scope);
    String rows =
        "SELECT * FROM %s a1 WHERE %s"
            .formatted(
                scope.find(table()).orElseThrow(),
                dialect.scalars().all(fixing.stream().map(afterJoin).toList()));
    Term overEnds =
        Term.of(
            List.of(Atom.scan(STARTS), Atom.scan(ENDS)),
            List.of(),
            term.head().stream().map(afterJoin).toList());
    return sql.select(
        new GroupedQuery.Summarised(Query.copies(term.types(), List.of(overEnds)), summary),
        scope
            .with(
                STARTS,
                Optional.of("(" + starts.sql() + " OFFSET 0)").filter(it -> !starts.isEmpty()))
            .with(ENDS, Optional.of(ends(rows, dialect.scalars().render(afterJoin.apply(value))))));
  }

  private Query joinOfOthers(List<Expr> carried, List<Expr> fixing) {
    List<Atom> atoms = new ArrayList<>(term.atoms());
    atoms.remove(value.atom());
    Term join =
        Term.of(
            atoms,
            term.conditions().stream()
                .filter(each -> !fixing.contains(each))
                .map(this::closedUp)
                .toList(),
            Stream.concat(carried.stream().map(this::closedUp), Stream.of(Expr.of(true))).toList());
    return Query.copies(join.types(), List.of(join));
  }

  /** The same expression, once the searched atom is out of the term. */
  private Expr closedUp(Expr expression) {
    return expression.substitute(
        field ->
            field.atom() < value.atom()
                ? field
                : new Expr.Field(field.atom() - 1, field.column(), field.type()));
  }

  /** Nulls come last, so the first row also tells of a group that has only those. */
  private String ends(String rows, String column) {
    String first = "(%s ORDER BY %s LIMIT 1)".formatted(rows, column);
    String last = "(%s AND %s IS NOT NULL ORDER BY %2$s DESC LIMIT 1)".formatted(rows, column);
    if (!asksFor(AggregateFunction.MAX)) {
      return "LATERAL " + first;
    }
    return "LATERAL (%s UNION ALL %s%s)"
        .formatted(last, first, asksFor(AggregateFunction.MIN) ? "" : " LIMIT 1");
  }

  private boolean asksFor(AggregateFunction function) {
    return summary.calls().stream().anyMatch(call -> call.function() == function);
  }

  private static boolean isExtreme(AggregateCall call) {
    return (call.function() == AggregateFunction.MIN || call.function() == AggregateFunction.MAX)
        && !call.isFiltered();
  }

  /** The rows that join with one row of the other atoms must all count, and for one group. */
  private boolean isSound() {
    boolean isPlainJoin =
        term.coefficient() == 1
            && !term.canFail()
            && term.atoms().stream()
                .allMatch(
                    atom -> atom instanceof Atom.Scan scan && scan.reading() == Atom.Reading.ONCE);
    if (!isPlainJoin || !ORDERED.contains(value.type().kind()) || !table().isRows()) {
      return false;
    }
    Set<Integer> fixed = keys().stream().map(Index.Key::column).collect(Collectors.toSet());
    return !fixed.contains(value.column())
        && fixing().stream().allMatch(this::fixesAColumn)
        && summary.grouping().keys().stream()
            .flatMap(key -> term.head().get(key).fields())
            .allMatch(field -> field.atom() != value.atom() || fixed.contains(field.column()));
  }

  /** Otherwise the index would be searched once for each row of some table's whole. */
  private boolean reachesAllOthersFirst() {
    Set<Integer> reached = new HashSet<>();
    others().stream()
        .filter(atom -> ((Atom.Scan) term.atoms().get(atom)).table().isScratch())
        .limit(1)
        .forEach(reached::add);
    for (int round = 0; round < term.atoms().size(); round++) {
      others().stream().filter(atom -> Lookups.joins(atom, term, reached)).forEach(reached::add);
    }
    return !reached.isEmpty() && reached.equals(others());
  }

  private List<Expr> fixing() {
    return term.conditions().stream()
        .filter(condition -> condition.fields().anyMatch(field -> field.atom() == value.atom()))
        .toList();
  }

  private boolean fixesAColumn(Expr condition) {
    return !Lookups.keys(value.atom(), List.of(condition), others()).isEmpty();
  }

  private Set<Integer> others() {
    return IntStream.range(0, term.atoms().size())
        .filter(atom -> atom != value.atom())
        .boxed()
        .collect(Collectors.toSet());
  }
}
