package dev.consort.project.provenance;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Grouping;
import dev.consort.algebra.groups.Summary;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.planner.Matching;
import dev.consort.project.provenance.semirings.Amount;
import dev.consort.project.provenance.semirings.Measure;
import dev.consort.project.sync.Values;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a measure for all rows at once, inside the database. Each node that a relation's rows
 * are derived from gets a scratch table of its distinct rows, each followed by its value.
 */
final class Annotation {
  private static final Table SUMMARY = new Table("#annotation", "summary");
  private static final Table DISTINCT = new Table("#annotation", "distinct");

  final Arithmetic arithmetic;
  private final Reader reader;
  private final Roles roles;
  private final Weights weights;
  private final boolean countsPremises;
  private int splits;

  private Annotation(
      Reader reader, Weights weights, Arithmetic arithmetic, boolean countsPremises) {
    this.reader = reader;
    this.roles = reader.roles;
    this.weights = weights;
    this.arithmetic = arithmetic;
    this.countsPremises = countsPremises;
  }

  static Annotation of(Reader reader, Weights weights, String node) {
    Annotation annotation = new Annotation(reader, weights, Arithmetic.of(weights), false);
    annotation.compute(node);
    return annotation;
  }

  /** The rows below the root of each row's shortest proof. */
  static Annotation proofSizes(Reader reader, String node) {
    Weights none = new Weights(Measure.COST, List.of(), reader.roles);
    Annotation annotation =
        new Annotation(reader, none, new Arithmetic(Measure.COST, Type.FLOAT), true);
    annotation.compute(node);
    return annotation;
  }

  static Table values(String node) {
    return new Table(node, "values");
  }

  /** A term made from a branch, with the branch's scans reading the tables of values. */
  static Term overValues(Term term, Branch branch) {
    Term moved = term;
    for (Map.Entry<Integer, String> scan : branch.scans().entrySet()) {
      moved = moved.withAtom(scan.getKey(), Atom.scan(values(scan.getValue())));
    }
    return moved;
  }

  /** The rows that match, once per copy and in order, each with its value. */
  void read(Pattern pattern, BiConsumer<List<@Nullable Object>, Amount> rows) {
    Node node = roles.node(pattern.relation().node());
    Matching same = reader.sameRows(node);
    Term term =
        same.within(pattern.matching(same.rowsOf(Table.rows(node.name()))), values(node.name()))
            .giving(valueField(1, node));
    reader.transaction.read(
        new Query.Sorted(Query.copies(term.types(), List.of(term))),
        row ->
            rows.accept(
                Values.visible(pattern.relation(), row), arithmetic.amount(row[row.length - 1])));
  }

  Expr valueField(int atom, Node node) {
    return new Expr.Field(atom, node.types().size(), arithmetic.type());
  }

  /** The values of a binding's rows. */
  List<Expr> factors(Branch branch) {
    return branch.scans().entrySet().stream()
        .map(scan -> valueField(scan.getKey(), roles.node(scan.getValue())))
        .toList();
  }

  /** The value of a binding. */
  Expr value(Node node, Branch branch) {
    List<Expr> factors = new ArrayList<>(factors(branch));
    if (countsPremises) {
      factors.add(
          arithmetic.number(
              branch.scans().values().stream()
                  .filter(read -> roles.isPremise(node.name(), read))
                  .count()));
    }
    return arithmetic.times(factors);
  }

  /** The term with one row per binding, however often a split repeats a piece. */
  Term oncePerBinding(Term term, Branch branch, List<Step> steps) {
    if (term.atoms().stream().noneMatch(Atom.Split.class::isInstance)) {
      return term;
    }
    Table bindings = new Table("#annotation", "bindings" + splits++);
    Term wide =
        term.withHead(Stream.concat(term.head().stream(), branch.binding(roles).stream()).toList());
    steps.add(new Step.Compute(bindings, Query.net(wide.types(), List.of(wide))));
    return Term.copying(Atom.scan(bindings), term.types());
  }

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

  private void compute(String root) {
    Set<String> needed = new TreeSet<>(Set.of(root));
    for (Deque<String> pending = new ArrayDeque<>(needed); !pending.isEmpty(); ) {
      Branch.of(roles.node(pending.remove()))
          .forEach(
              branch -> branch.scans().values().stream().filter(needed::add).forEach(pending::add));
    }
    List<String> relations =
        needed.stream().map(node -> roles.relation(node).node()).distinct().toList();
    relations.forEach(relation -> weights.check(relation, reader));
    List<Step> steps = new ArrayList<>();
    for (Stratum stratum : roles.program.strata()) {
      if (Collections.disjoint(stratum.names(), needed)) {
        continue;
      }
      Node first = stratum.nodes().get(0);
      if (stratum instanceof Stratum.Fixpoint) {
        if (weights.measure == Measure.COUNT) {
          relations.forEach(relation -> weights.refuseZeros(relation, reader));
        }
        steps.addAll(new CycleAnnotation(this, reader, stratum).steps());
      } else if (first instanceof Node.Source) {
        source(first, steps);
      } else {
        derived(first, steps);
      }
    }
    reader.transaction.run(steps);
  }

  private void source(Node node, List<Step> steps) {
    List<Expr> factors = new ArrayList<>();
    weights
        .field(node.name())
        .ifPresent(weight -> factors.add(arithmetic.typed(weight).attempted()));
    if (arithmetic.measure() == Measure.COUNT) {
      factors.add(arithmetic.typed(Expr.Field.tally(0)));
    }
    Term valued = Term.copying(Atom.scan(DISTINCT), node.types()).giving(arithmetic.times(factors));
    steps.add(new Step.Compute(values(node.name()), overDistinctRows(node, valued)));
  }

  private void derived(Node node, List<Step> steps) {
    boolean multiplies = Branch.needsAllBindings(node);
    UnaryOperator<Expr> part = multiplies ? arithmetic::factor : value -> value;
    List<Integer> columns = Branch.decidedColumns(node);
    List<Expr> keys = columns.stream().map(Expr.fields(0, node.types())::get).toList();
    Term neutral =
        Term.of(
            List.of(Atom.scan(node.name())), List.of(), input(keys, part.apply(arithmetic.one())));
    // A group of no rows is a product of nothing.
    List<Term> terms = new ArrayList<>(multiplies ? List.of(neutral) : List.of());
    for (Branch branch : Branch.of(node)) {
      Term term =
          overValues(branch.term(), branch)
              .withHead(input(branch.decided().values(), part.apply(value(node, branch))));
      terms.add(oncePerBinding(term, branch, steps));
    }
    Query summary =
        summarised(
            neutral.types(),
            terms,
            multiplies ? arithmetic.timesAll() : arithmetic.plus(),
            "bool_or");
    List<Expr> results = Expr.fields(0, summary.types());
    Expr total = results.get(results.size() - 2);
    Expr value =
        new Expr.Call(
            Function.CASE,
            List.of(
                results.get(results.size() - 1),
                Expr.nullOf(arithmetic.type()),
                multiplies ? arithmetic.product(total) : arithmetic.typed(total)),
            arithmetic.type());
    Term valued = Term.copying(Atom.scan(SUMMARY), node.types()).giving(value);
    Query rows = Query.copies(valued.types(), List.of(valued));
    if (node instanceof Node.Grouped) {
      List<Expr> row = Expr.fields(1, node.types());
      List<Expr> sameGroup =
          reader.sameRows(node).on(columns).between(columns.stream().map(row::get).toList(), 0);
      rows =
          overDistinctRows(
              node,
              valued.joining(Atom.scan(DISTINCT)).where(sameGroup).withHead(row).giving(value));
    }
    steps.add(new Step.Compute(values(node.name()), new Query.With(SUMMARY, summary, rows)));
  }

  /** The keys, the value, and whether that is infinite, which an aggregate would pass over. */
  private List<Expr> input(Collection<Expr> keys, Expr value) {
    Expr isInfinite =
        arithmetic.measure() == Measure.COUNT ? Expr.test(Function.IS_NULL, value) : Expr.of(false);
    return Stream.concat(keys.stream(), Stream.of(value, isInfinite)).toList();
  }

  private static Query overDistinctRows(Node node, Term term) {
    Query distinct =
        Query.net(node.types(), List.of(Term.copying(Atom.scan(node.name()), node.types())));
    return new Query.With(DISTINCT, distinct, Query.copies(term.types(), List.of(term)));
  }
}
