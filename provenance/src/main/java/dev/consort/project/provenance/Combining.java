package dev.consort.project.provenance;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Frame;
import dev.consort.algebra.groups.Grouping;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.groups.Summary;
import dev.consort.algebra.groups.WindowCall;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.algebra.plan.Query;
import dev.consort.project.provenance.semirings.Measure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Queries that add or multiply the values of each key's rows, and give one row a key.
 *
 * @param types of the keys, and then of the value
 */
record Combining(MeasureArithmetic arithmetic, List<Type> types) {
  /** More than two to this power of factors above 1 would pass 38 digits. */
  private static final int HALVINGS = 7;

  /** Groups by the first columns, and applies one aggregate to each of the others. */
  static Query summarised(List<Type> types, List<Term> terms, String... aggregates) {
    int keys = types.size() - aggregates.length;
    List<AggregateCall> calls =
        IntStream.range(0, aggregates.length)
            .mapToObj(call -> AggregateCall.of(aggregates[call], List.of(keys + call), types))
            .toList();
    Grouping grouping = Grouping.by(IntStream.range(0, keys).boxed().toList());
    return new GroupedQuery.Summarised(
        Query.copies(types, terms), Summary.ofResults(types, grouping, calls));
  }

  Query sums(List<Term> terms) {
    return aggregated(terms, types, arithmetic.plus(), arithmetic::typed);
  }

  /**
   * The products of some terms' values.
   *
   * @param ones gives each key with the value one, which a key without rows is left with
   */
  Query products(List<Term> terms, Term ones) {
    if (arithmetic.measure() == Measure.COUNT) {
      return exactProducts(terms, ones);
    }
    List<Term> factors = new ArrayList<>();
    terms.forEach(term -> factors.add(keysOf(term, arithmetic.factor(valueOf(term)))));
    Term neutral = keysOf(ones, arithmetic.factor(valueOf(ones)));
    factors.add(neutral);
    return aggregated(factors, neutral.types(), arithmetic.timesAll(), arithmetic::product);
  }

  /** An aggregate would pass over an infinite count, which is null, so those are looked for. */
  private Query aggregated(
      List<Term> terms, List<Type> input, String aggregate, UnaryOperator<Expr> result) {
    boolean counts = arithmetic.measure() == Measure.COUNT;
    List<Term> flagged =
        terms.stream()
            .map(
                term ->
                    term.giving(
                        counts ? Expr.test(Function.IS_NULL, valueOf(term)) : Expr.of(false)))
            .toList();
    List<Type> wider = new ArrayList<>(input);
    wider.add(Type.BOOL);
    Query summary = summarised(wider, flagged, aggregate, "bool_or");
    Term rows = scanning("summary", summary);
    Expr value =
        choice(column(rows, 1), Expr.nullOf(arithmetic.type()), result.apply(valueOf(rows)));
    return selecting(summary, keysOf(rows, value));
  }

  /**
   * SQL has no product. A key's factors are numbered, and neighbours multiply until one is left.
   */
  private Query exactProducts(List<Term> terms, Term ones) {
    Query distinctOnes = Query.net(types, List.of(ones));
    List<Term> factors = new ArrayList<>(List.of(scanning("ones", distinctOnes)));
    for (Term term : terms) {
      Expr isOne = Expr.test(Function.SAME, valueOf(term), arithmetic.one());
      factors.add(term.where(Expr.test(Function.NOT, isOne)));
    }
    List<SortKey> order = List.of(new SortKey(types.size() - 1, false, true));
    Query numbered =
        new GroupedQuery.Windowed(
            new Query.With(table("ones"), distinctOnes, Query.copies(types, factors)),
            IntStream.range(0, types.size() - 1).boxed().toList(),
            List.of(
                WindowCall.of("row_number", List.of(), 1, order, Frame.DEFAULT, types),
                WindowCall.of(
                    "first_value", List.of(types.size() - 1), 1, order, Frame.DEFAULT, types)));
    Term rows = scanning("numbered", numbered);
    Expr place = Functions.call("-", column(rows, 1), Expr.of(1));
    // A zero or an infinity comes first, and is the product whatever the others come to.
    Expr matters =
        Functions.call(
            "or",
            Functions.call("=", column(rows, 1), Expr.of(1)),
            Functions.call(">", column(rows, 2), Expr.of(0)));
    Query left = selecting(numbered, keysOf(rows, valueOf(rows)).giving(place).where(matters));
    for (int round = 0; round < HALVINGS; round++) {
      left = halved(left, round);
    }
    Term last = scanning("products", left);
    return selecting(left, keysOf(last, valueOf(last)));
  }

  /** From keys, a factor and its place from 0, the same for the products of pairs. */
  private Query halved(Query factors, int round) {
    Term rows = scanning("factors" + round, factors);
    Expr factor = valueOf(rows);
    Term paired =
        keysOf(rows, Functions.call("/", column(rows, 1), Expr.of(2)))
            .giving(factor)
            .giving(factor)
            .giving(factor);
    Query pairs =
        new Query.With(
            table("factors" + round),
            factors,
            summarised(paired.types(), List.of(paired), "min", "max", "count"));
    Term pair = scanning("pairs" + round, pairs);
    Expr product =
        choice(
            Functions.call("=", column(pair, 3), Expr.of(2)),
            arithmetic.times(List.of(column(pair, 1), column(pair, 2))),
            column(pair, 1));
    return selecting(pairs, keysOf(pair, product).giving(column(pair, 0)));
  }

  private Expr choice(Expr condition, Expr then, Expr otherwise) {
    return new Expr.Call(Function.CASE, List.of(condition, then, otherwise), arithmetic.type());
  }

  private Expr valueOf(Term term) {
    return column(term, 0);
  }

  /** A column of the head, counted from the first after the keys. */
  private Expr column(Term term, int position) {
    return term.head().get(types.size() - 1 + position);
  }

  private Term keysOf(Term term, Expr next) {
    List<Expr> head = new ArrayList<>(term.head().subList(0, types.size() - 1));
    head.add(next);
    return term.withHead(head);
  }

  private static Term scanning(String name, Query query) {
    return Term.copying(Atom.scan(table(name)), query.types());
  }

  /** The rows of a term that was made by {@link #scanning} a query. */
  private static Query selecting(Query scanned, Term term) {
    Table name = term.reads().findFirst().orElseThrow().table();
    return new Query.With(name, scanned, Query.copies(term.types(), List.of(term)));
  }

  private static Table table(String name) {
    return new Table("#annotation", name);
  }
}
