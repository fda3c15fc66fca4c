package dev.consort.project.sync;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.program.Program;
import dev.consort.planner.DeferFailures;
import dev.consort.planner.Planner;
import dev.consort.planner.StratumPlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the source rows on which a stratum's expression fails, since a database says only what
 * failed. It may overwrite the stratum's rows, so its transaction must not commit.
 */
final class FailingRows {
  private static final int CHOICES = 3;
  private static final int ROWS_SHOWN = 5;

  private final Update update;
  private final Map<String, List<List<@Nullable Object>>> found = new LinkedHashMap<>();

  private FailingRows(Update update) {
    this.update = update;
  }

  /** The failure, with a note for each row. Its inputs must be up to date. */
  static ConsortException explain(
      Update update, Planner planner, Stratum stratum, ConsortException failure) {
    List<String> facts;
    try {
      facts = new FailingRows(update).find(planner, stratum);
    } catch (ConsortException notFound) {
      failure.addSuppressed(notFound);
      return failure;
    }
    List<Problem> problems = new ArrayList<>(failure.problems());
    Problem first = problems.get(0);
    for (String fact : facts.subList(0, Math.min(ROWS_SHOWN, facts.size()))) {
      first = first.withNote("from " + fact);
    }
    problems.set(0, facts.size() > ROWS_SHOWN ? first.withNote("and from more rows") : first);
    return new ConsortException(problems, failure);
  }

  private List<String> find(Planner planner, Stratum stratum) {
    if (!(stratum instanceof Stratum.Single)) {
      buildWhatSucceeds(planner, stratum);
    }
    DeferFailures.inConditions(stratum.terms().filter(Term::canFail).toList()).forEach(this::probe);
    return found.isEmpty()
        ? List.of()
        : update
            .leeway()
            .tracer()
            .sourceRows(
                update.catalog(),
                succeeding(update.program(), stratum),
                update.situation().allStatistics(),
                found,
                ROWS_SHOWN + 1);
  }

  /** A cycle may fail on rows of its own, which only building it gives. */
  private void buildWhatSucceeds(Planner planner, Stratum cycle) {
    StratumPlan plan = planner.rebuild(succeeding(cycle), "");
    update.run(plan.steps());
    for (Node node : cycle.nodes()) {
      long rows = update.transaction().count(Table.rows(node.name()));
      update.situation().recordCreation(node.name(), rows, plan.nullableIn(node));
    }
  }

  private void probe(Term term) {
    List<Expr> columns = new ArrayList<>();
    List<Node> read = new ArrayList<>();
    for (int atom = 0; atom < term.atoms().size(); atom++) {
      if (term.atoms().get(atom) instanceof Atom.Scan scan) {
        Node node = update.node(scan.table().node());
        read.add(node);
        columns.addAll(Expr.fields(atom, node.types()));
      }
    }
    if (read.isEmpty() || !term.canFail()) {
      return;
    }
    Term failing =
        Term.of(term.atoms(), term.conditions(), columns)
            .where(Expr.test(Function.IS_NULL, evaluates(term)));
    Query choices = new Query.Sorted(Query.net(failing.types(), List.of(failing)));
    update.transaction().read(new Query.Limited(choices, CHOICES), row -> split(row, read));
  }

  private void split(@Nullable Object[] choice, List<Node> read) {
    int start = 0;
    for (Node node : read) {
      int end = start + node.types().size();
      found
          .computeIfAbsent(node.name(), name -> new ArrayList<>())
          .add(Arrays.asList(Arrays.copyOfRange(choice, start, end)));
      start = end;
    }
  }

  /** True where the whole head has a value, and null where it fails. */
  private static Expr evaluates(Term term) {
    return term.head().stream()
        .filter(Expr::canFail)
        .map(value -> Expr.test(Function.EVALUATES, value).attempted())
        .reduce((one, other) -> Expr.test(Function.AND, one, other))
        .orElse(Expr.of(true));
  }

  private static Program succeeding(Program program, Stratum failed) {
    List<Stratum> strata = new ArrayList<>(program.strata());
    strata.set(strata.indexOf(failed), succeeding(failed));
    return new Program(
        strata, program.relations(), program.feeds(), program.assertions(), program.governance());
  }

  /** The stratum without the choices of rows on which it fails. */
  private static Stratum succeeding(Stratum stratum) {
    List<Node> nodes =
        stratum.nodes().stream()
            .map(
                node -> node.withInput(node.input().stream().map(FailingRows::succeeding).toList()))
            .toList();
    if (stratum instanceof Stratum.Alternation alternation) {
      return new Stratum.Alternation(nodes, alternation.brackets());
    }
    return stratum instanceof Stratum.Single
        ? stratum
        : new Stratum.Fixpoint(nodes.stream().map(Node.Distinct.class::cast).toList());
  }

  private static Term succeeding(Term term) {
    return term.canFail() ? DeferFailures.ignored(term).where(evaluates(term)) : term;
  }
}
