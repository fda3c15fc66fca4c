package dev.consort.project.provenance;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.planner.Matching;
import dev.consort.project.provenance.semirings.Amount;
import dev.consort.project.provenance.semirings.Measure;
import dev.consort.project.sync.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a measure for all rows at once, inside the database. Each node that a relation's rows
 * are derived from gets a scratch table of its distinct rows, each followed by its value.
 */
final class Annotation {
  private static final Table GROUPS = new Table("#annotation", "groups");
  private static final Table DISTINCT = new Table("#annotation", "distinct");

  final MeasureArithmetic arithmetic;
  private final Reader reader;
  private final Roles roles;
  private final Weights weights;
  private final boolean countsPremises;
  private int splits;

  private Annotation(
      Reader reader, Weights weights, MeasureArithmetic arithmetic, boolean countsPremises) {
    this.reader = reader;
    this.roles = reader.roles;
    this.weights = weights;
    this.arithmetic = arithmetic;
    this.countsPremises = countsPremises;
  }

  static Annotation of(Reader reader, Weights weights, String node) {
    Annotation annotation = new Annotation(reader, weights, MeasureArithmetic.of(weights), false);
    annotation.compute(node);
    return annotation;
  }

  /** The rows below the root of each row's shortest proof. */
  static Annotation proofSizes(Reader reader, String node) {
    Weights none = new Weights(Measure.COST, List.of(), reader.roles);
    Annotation annotation =
        new Annotation(reader, none, new MeasureArithmetic(Measure.COST, Type.FLOAT), true);
    annotation.compute(node);
    return annotation;
  }

  static Table values(String node) {
    return new Table(node, "values");
  }

  /** A term made from a branch, with the branch's scans reading the tables of values. */
  static Term overValues(Term term, ProofTerm branch) {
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
  List<Expr> factors(ProofTerm branch) {
    return branch.scans().entrySet().stream()
        .map(scan -> valueField(scan.getKey(), roles.node(scan.getValue())))
        .toList();
  }

  /** The value of a binding. */
  Expr value(Node node, ProofTerm branch) {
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
  Term oncePerBinding(Term term, ProofTerm branch, List<Step> steps) {
    if (term.atoms().stream().noneMatch(Atom.Split.class::isInstance)) {
      return term;
    }
    Table bindings = new Table("#annotation", "bindings" + splits++);
    Term wide =
        term.withHead(Stream.concat(term.head().stream(), branch.binding(roles).stream()).toList());
    steps.add(new Step.Compute(bindings, Query.net(wide.types(), List.of(wide))));
    return Term.copying(Atom.scan(bindings), term.types());
  }

  private void compute(String root) {
    Set<String> needed = roles.premisesOf(root);
    List<String> relations =
        needed.stream().map(node -> roles.relation(node).node()).distinct().toList();
    relations.forEach(relation -> weights.check(relation, reader));
    List<Step> steps = new ArrayList<>();
    for (Stratum stratum : roles.program.strata()) {
      if (Collections.disjoint(stratum.names(), needed)) {
        continue;
      }
      Node first = stratum.nodes().get(0);
      if (!(stratum instanceof Stratum.Single)) {
        if (weights.measure == Measure.COUNT) {
          relations.forEach(relation -> weights.refuseZeros(relation, reader));
        }
        List<Node.Distinct> members =
            stratum.nodes().stream()
                .filter(node -> needed.contains(node.name()))
                .map(Node.Distinct.class::cast)
                .toList();
        steps.addAll(new CycleAnnotation(this, reader, new Stratum.Fixpoint(members)).steps());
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
    List<Integer> columns = ProofTerm.decidedColumns(node);
    List<Term> bindings = new ArrayList<>();
    for (ProofTerm branch : ProofTerm.of(node, roles)) {
      List<Expr> head = new ArrayList<>(branch.decided().values());
      head.add(value(node, branch));
      bindings.add(oncePerBinding(overValues(branch.term(), branch).withHead(head), branch, steps));
    }
    List<Expr> head = new ArrayList<>();
    columns.forEach(column -> head.add(new Expr.Field(0, column, node.types().get(column))));
    head.add(arithmetic.one());
    Term ones = Term.of(List.of(Atom.scan(node.name())), List.of(), head);
    Combining combining = new Combining(arithmetic, ones.types());
    Query combined =
        ProofTerm.needsAllBindings(node)
            ? combining.products(bindings, ones)
            : combining.sums(bindings);
    if (node instanceof Node.Grouped) {
      List<Expr> row = Expr.fields(1, node.types());
      List<Expr> sameGroup =
          reader.sameRows(node).on(columns).between(columns.stream().map(row::get).toList(), 0);
      Term valued =
          Term.of(List.of(Atom.scan(GROUPS), Atom.scan(DISTINCT)), sameGroup, row)
              .giving(new Expr.Field(0, columns.size(), arithmetic.type()));
      combined = new Query.With(GROUPS, combined, overDistinctRows(node, valued));
    }
    steps.add(new Step.Compute(values(node.name()), combined));
  }

  private static Query overDistinctRows(Node node, Term term) {
    Query distinct =
        Query.net(node.types(), List.of(Term.copying(Atom.scan(node.name()), node.types())));
    return new Query.With(DISTINCT, distinct, Query.copies(term.types(), List.of(term)));
  }
}
