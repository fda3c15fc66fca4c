package dev.consort.project.provenance;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.project.provenance.semirings.Measure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The steps that annotate a fixpoint. Each round reads only the bindings that hold a <em>fresh</em>
 * row: one whose value has just improved or, for a count, has just become final.
 *
 * <p>A count is final once every one of the row's bindings has come in. The rows that never get
 * that far are on a cycle or above one, and so have infinitely many derivations.
 */
final class CycleAnnotation {
  private final Annotation annotation;
  private final MeasureArithmetic arithmetic;
  private final Reader reader;
  private final Stratum stratum;
  private final List<Step> steps = new ArrayList<>();
  private final List<Step> round = new ArrayList<>();

  CycleAnnotation(Annotation annotation, Reader reader, Stratum stratum) {
    this.annotation = annotation;
    this.arithmetic = annotation.arithmetic;
    this.reader = reader;
    this.stratum = stratum;
  }

  List<Step> steps() {
    boolean counts = arithmetic.measure() == Measure.COUNT;
    List<Step> endOfRound = new ArrayList<>();
    List<Step> ending = new ArrayList<>();
    for (Node node : stratum.nodes()) {
      if (counts) {
        count(node, endOfRound, ending);
      } else {
        improve(node, endOfRound);
      }
    }
    round.addAll(endOfRound);
    steps.add(
        new Step.Loop(stratum.names().stream().map(CycleAnnotation::fresh).toList(), round, null));
    steps.addAll(ending);
    return steps;
  }

  private void improve(Node node, List<Step> endOfRound) {
    String name = node.name();
    Table values = Annotation.values(name);
    Table offers = new Table(name, "offers");
    Table better = new Table(name, "better");
    List<Type> types = valued(node).types();
    List<Term> first = new ArrayList<>();
    List<Term> later = new ArrayList<>();
    for (ProofTerm branch : branches(node)) {
      Term term =
          Annotation.overValues(branch.term(), branch).giving(annotation.value(node, branch));
      if (inside(branch).isEmpty()) {
        first.add(term);
      }
      inside(branch)
          .forEach((atom, read) -> later.add(term.withAtom(atom, Atom.scan(fresh(read)))));
    }
    steps.add(new Step.Compute(fresh(name), Combining.summarised(types, first, arithmetic.plus())));
    steps.add(new Step.Compute(values, Query.rowsOf(fresh(name), types)));

    List<Expr> sameRow = reader.sameRows(node).between(0, 1);
    List<Expr> noGain = new ArrayList<>(sameRow);
    noGain.add(arithmetic.absorbs(annotation.valueField(1, node), annotation.valueField(0, node)));
    Term gains = Term.copying(Atom.scan(offers), types).joining(Atom.absent(values, noGain));
    round.add(
        new Step.Compute(
            better,
            new Query.With(
                offers,
                Combining.summarised(types, later, arithmetic.plus()),
                Query.copies(types, List.of(gains)))));
    endOfRound.add(new Step.Remove(values, better, sameRow));
    endOfRound.add(new Step.Append(values, Query.rowsOf(better, types)));
    endOfRound.add(new Step.Compute(fresh(name), Query.rowsOf(better, types)));
  }

  /** The table of sums has each unfinished row, its sum so far and the bindings still to come. */
  private void count(Node node, List<Step> endOfRound, List<Step> ending) {
    String name = node.name();
    Table values = Annotation.values(name);
    Table sums = new Table(name, "sums");
    List<Type> types = valued(node).giving(Expr.of(0)).types();
    List<Term> first = new ArrayList<>();
    List<Term> later = new ArrayList<>();
    for (ProofTerm branch : branches(node)) {
      first.add(
          annotation.oncePerBinding(
              overDistinctRows(branch).giving(arithmetic.number(0)).giving(Expr.of(1)),
              branch,
              steps));
      Term arrival =
          Annotation.overValues(branch.term(), branch)
              .where(
                  annotation.factors(branch).stream()
                      .map(factor -> Expr.test(Function.IS_NOT_NULL, factor))
                      .toList())
              .giving(annotation.value(node, branch))
              .giving(Expr.of(-1));
      if (inside(branch).isEmpty()) {
        first.add(annotation.oncePerBinding(arrival, branch, steps));
      }
      // Each binding arrives once: by the first of its atoms whose row is fresh.
      for (Map.Entry<Integer, String> scan : inside(branch).entrySet()) {
        later.add(
            annotation.oncePerBinding(
                arrival.withAtom(scan.getKey(), Atom.scan(fresh(scan.getValue()))), branch, round));
        arrival = arrival.withAtom(scan.getKey(), Atom.scan(earlier(scan.getValue())));
      }
    }
    Query firstSums = Combining.summarised(types, first, "sum", "sum");
    List<Expr> stored = Expr.fields(0, firstSums.types());
    int width = node.types().size();
    Expr toCome = Functions.cast(stored.get(width + 1), Type.INT);
    Term rows = Term.copying(Atom.scan(sums), node.types());
    Term summed = rows.giving(arithmetic.typed(stored.get(width)));
    Expr isFinal = Expr.test(Function.EQUAL, toCome, Expr.of(0));
    Expr isUnfinished = Expr.test(Function.NOT, isFinal);
    later.add(summed.giving(toCome).where(isUnfinished));
    Step finish =
        new Step.Compute(fresh(name), Query.copies(summed.types(), List.of(summed.where(isFinal))));
    Query freshRows = Query.rowsOf(fresh(name), summed.types());

    steps.addAll(
        List.of(
            new Step.Drop(earlier(name)),
            new Step.Compute(sums, firstSums),
            finish,
            new Step.Compute(values, freshRows)));
    round.add(new Step.Compute(sums, Combining.summarised(types, later, "sum", "sum")));
    endOfRound.addAll(
        List.of(
            new Step.Append(earlier(name), freshRows), finish, new Step.Append(values, freshRows)));
    ending.add(
        new Step.Append(
            values,
            Query.copies(
                summed.types(),
                List.of(rows.where(isUnfinished).giving(Expr.nullOf(arithmetic.type()))))));
  }

  /** Under {@code min} or {@code max}, most bindings give rows that are not kept. */
  private List<ProofTerm> branches(Node node) {
    Table kept = Table.rows(node.name());
    return ProofTerm.of(node, reader.roles).stream()
        .map(
            branch ->
                node.keepsBest()
                    ? new ProofTerm(
                        reader.sameRows(node).within(branch.term(), kept),
                        branch.decided(),
                        branch.scans())
                    : branch)
        .toList();
  }

  /** The fixpoint's stored rows are distinct, and so are the values of all below it. */
  private Term overDistinctRows(ProofTerm branch) {
    Term term = Annotation.overValues(branch.term(), branch);
    for (Map.Entry<Integer, String> scan : inside(branch).entrySet()) {
      term = term.withAtom(scan.getKey(), Atom.scan(scan.getValue()));
    }
    return term;
  }

  private Term valued(Node node) {
    return Term.copying(Atom.scan(node.name()), node.types()).giving(arithmetic.one());
  }

  private SortedMap<Integer, String> inside(ProofTerm branch) {
    SortedMap<Integer, String> scans = new TreeMap<>(branch.scans());
    scans.values().retainAll(stratum.names());
    return scans;
  }

  private static Table fresh(String node) {
    return new Table(node, "fresh_values");
  }

  private static Table earlier(String node) {
    return new Table(node, "earlier_values");
  }
}
