package dev.consort.project.pool;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Grouping;
import dev.consort.algebra.groups.Upkeep;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.planner.equivalence.Atoms;
import dev.consort.planner.equivalence.Spellings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What stays the same when a summary is asked for again with other constants or keys.
 *
 * <pre>
 * asked   region, sum(amount)   from sale, store   where month = 3
 * asked   month, max(amount)    from sale, store   where region = 'north'
 * theme   region, month, sum(amount), max(amount)   from sale, store
 * </pre>
 *
 * A theme only proposes a summary. Whether that answers a query is for the planner to prove.
 *
 * @param fixed the joins, and the filters that did not become keys
 * @param isExact whether the node that it was taken from is already its summary
 */
record Theme(
    List<Atom> atoms, Set<Expr> fixed, Set<Expr> keys, Set<Measure> measures, boolean isExact) {
  /** A call whose columns are positions in {@code columns}. */
  record Measure(AggregateCall call, List<Expr> columns) {}

  /**
   * The theme of a summary of one join, if all its calls roll up.
   *
   * @param mayBeKey whether a value over some atoms is one to group by
   */
  static Optional<Theme> of(Node node, BiPredicate<List<Atom>, Expr> mayBeKey) {
    if (!(node instanceof Node.Aggregate summary) || summary.input().size() != 1) {
      return Optional.empty();
    }
    Term term = ordered(summary.input().get(0)).mapExpressions(Spellings::tidy);
    Set<Measure> measures = new LinkedHashSet<>();
    for (AggregateCall call : summary.calls()) {
      Upkeep upkeep = Upkeep.of(call, summary.inputTypes());
      if (upkeep == Upkeep.RECOMPUTED && !GroupedQuery.RolledUp.combines(call)) {
        return Optional.empty();
      }
      if (upkeep != Upkeep.FIXED) {
        List<Expr> columns = new ArrayList<>();
        measures.add(new Measure(moved(call, term.head(), columns), columns));
      }
    }
    Set<Expr> keys = new LinkedHashSet<>();
    summary.grouping().keys().forEach(key -> keys.add(term.head().get(key)));
    // A filter on what a failing expression reads may be there to guard it.
    List<Expr.Field> guarded =
        term.expressions().filter(Expr::canFail).flatMap(Expr::fields).toList();
    Set<Expr> fixed = new LinkedHashSet<>();
    boolean isExact = !summary.grouping().hasSeveralSets();
    for (Expr condition : term.conditions().stream().flatMap(Theme::conjuncts).toList()) {
      List<Expr> tested = tested(condition).toList();
      if (!tested.isEmpty()
          && !isJoin(condition)
          && condition.fields().noneMatch(guarded::contains)
          && tested.stream().allMatch(value -> mayBeKey.test(term.atoms(), value))) {
        keys.addAll(tested);
        isExact = false;
      } else {
        fixed.add(condition);
      }
    }
    return term.coefficient() == 1
        ? Optional.of(new Theme(term.atoms(), fixed, keys, measures, isExact))
        : Optional.empty();
  }

  boolean isAkinTo(Theme other) {
    return atoms.equals(other.atoms) && fixed.equals(other.fixed);
  }

  boolean covers(Theme other) {
    return keys.containsAll(other.keys) && measures.containsAll(other.measures);
  }

  Theme with(Theme other) {
    return new Theme(atoms, fixed, union(keys, other.keys), union(measures, other.measures), false);
  }

  /** It needs a key. */
  Node summary() {
    List<Expr> head = new ArrayList<>(keys);
    List<AggregateCall> calls = new ArrayList<>();
    measures.forEach(measure -> calls.add(moved(measure.call(), measure.columns(), head)));
    Term term = Term.of(atoms, List.copyOf(fixed), head);
    Grouping grouping = Grouping.by(IntStream.range(0, keys.size()).boxed().toList());
    return Nodes.named(new Node.Aggregate("", term.types(), List.of(term), grouping, calls));
  }

  /** The order in which a query names its tables does not make another theme. */
  private static Term ordered(Term term) {
    if (!term.atoms().stream().allMatch(Atom.Scan.class::isInstance)) {
      return term;
    }
    return Atoms.keeping(
        term,
        IntStream.range(0, term.atoms().size())
            .boxed()
            .sorted(Comparator.comparing(atom -> term.atoms().get(atom).toString()))
            .toList());
  }

  private static Stream<Expr> conjuncts(Expr condition) {
    List<Expr> parts = Spellings.operands(condition, Function.AND);
    return parts.isEmpty() || condition.canFail()
        ? Stream.of(condition)
        : parts.stream().flatMap(Theme::conjuncts);
  }

  private static boolean isJoin(Expr condition) {
    return Atoms.readBy(condition).size() > 1
        && Spellings.operands(condition, Function.OR).isEmpty();
  }

  /** The values that decide a condition, whatever its constants. */
  private static Stream<Expr> tested(Expr condition) {
    if (condition instanceof Expr.Call call
        && (call.type().equals(Type.BOOL) || call.function() == Function.CAST)) {
      return call.arguments().stream().flatMap(Theme::tested);
    }
    return condition.fields().findAny().isPresent() ? Stream.of(condition) : Stream.empty();
  }

  /** A call over {@code from} as one over {@code to}, which gains the columns that it lacks. */
  private static AggregateCall moved(AggregateCall call, List<Expr> from, List<Expr> to) {
    List<Integer> arguments = new ArrayList<>();
    call.arguments().forEach(column -> arguments.add(place(from.get(column), to)));
    int filter = call.isFiltered() ? place(from.get(call.filter()), to) : AggregateCall.UNFILTERED;
    return new AggregateCall(
        call.function(),
        arguments,
        call.distinct(),
        filter,
        List.of(),
        call.constant(),
        call.type());
  }

  private static int place(Expr value, List<Expr> columns) {
    if (!columns.contains(value)) {
      columns.add(value);
    }
    return columns.indexOf(value);
  }

  private static <T> Set<T> union(Set<T> one, Set<T> other) {
    Set<T> both = new LinkedHashSet<>(one);
    both.addAll(other);
    return both;
  }
}
