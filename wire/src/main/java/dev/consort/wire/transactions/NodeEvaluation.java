package dev.consort.wire.transactions;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.plan.Strategy;
import dev.consort.engine.Transaction;
import dev.consort.planner.Planner;
import dev.consort.planner.Situation;
import dev.consort.planner.StratumPlan;
import dev.consort.project.catalog.Catalog;
import dev.consort.sql.Question;
import dev.consort.wire.errors.SqlState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Computes a query within a transaction, in tables that it drops again. Where the transaction has
 * changed a source, that source and the nodes between it and the query are computed afresh.
 */
public final class NodeEvaluation {
  private static final AtomicLong EVALUATIONS = new AtomicLong();

  private final ClientTransaction client;
  private final Catalog catalog;
  private final Transaction transaction;
  private final Situation situation;
  private final String prefix = "#own" + EVALUATIONS.incrementAndGet() + "_";
  private final Map<String, String> ownNames = new HashMap<>();
  private final List<Step> drops = new ArrayList<>();

  public NodeEvaluation(ClientTransaction client) {
    this.client = client;
    this.catalog = client.catalog();
    this.transaction = catalog.transaction();
    this.situation =
        new Situation(catalog.program().strata(), catalog.state().statistics(), Map.of());
  }

  /** Gives the rows in the query's order, each with any columns that it is sorted on. */
  public void run(Question question, List<GivenRows> given, Consumer<@Nullable Object[]> rows) {
    for (GivenRows each : given) {
      List<Type> types = each.relation().storedTypes();
      store(each.relation().node(), types, List.of(loaded(types, each.rows()::forEach)));
    }
    Set<String> read = client.willRead(question);
    if (!client.pending().isEmpty()) {
      under(read).forEach(this::takeInChanges);
    }
    for (Node node : question.nodes()) {
      compute(
          node instanceof Node.Distinct set && node.reads().contains(node.name())
              ? new Stratum.Fixpoint(List.of(set))
              : new Stratum.Single(node));
    }
    Node answer = question.answer();
    Query all = Query.rowsOf(own(Table.rows(answer.name())), answer.types());
    transaction.read(new Query.Sorted(all, question.order()), rows);
    transaction.run(drops);
  }

  /** The strata of some nodes and of all that they read, in the program's order. */
  private List<Stratum> under(Set<String> nodes) {
    Deque<Stratum> needed = new ArrayDeque<>();
    List<Stratum> strata = catalog.program().strata();
    for (int at = strata.size() - 1; at >= 0; at--) {
      if (strata.get(at).names().stream().anyMatch(nodes::contains)) {
        needed.push(strata.get(at));
        nodes.addAll(strata.get(at).reads());
      }
    }
    return List.copyOf(needed);
  }

  private void takeInChanges(Stratum stratum) {
    PendingRows changes = client.pending().get(stratum.names().get(0));
    if (changes != null) {
      StoredTable table = changes.table();
      store(
          table.node(),
          table.types(),
          List.of(
              table.all(),
              loaded(table.types(), sink -> changes.copies(1, sink)),
              loaded(table.types(), sink -> changes.copies(-1, sink)).times(-1)));
    } else if (stratum.reads().stream().anyMatch(ownNames::containsKey)) {
      compute(stratum);
    }
  }

  private Term loaded(List<Type> types, Consumer<Consumer<@Nullable Object[]>> rows) {
    Table table = new Table(prefix, "given" + drops.size());
    drops.add(new Step.Drop(table));
    transaction.load(table, types, rows);
    return Term.copying(Atom.scan(table), types);
  }

  private void store(String node, List<Type> types, List<Term> terms) {
    String name = rename(node);
    transaction.run(
        List.of(
            new Step.Compute(Table.fresh(name), Query.copies(types, terms)),
            new Step.Replace(Table.rows(name), Table.fresh(name))));
    record(name, Collections.nCopies(types.size(), true));
  }

  private void compute(Stratum written) {
    if (written instanceof Stratum.Alternation) {
      throw SqlState.NOT_SUPPORTED
          .saying("`" + written.shownNames() + "` cannot be read after a change to its sources")
          .withHint("it has a cycle through a key: commit first");
    }
    written.names().forEach(this::rename);
    List<Node> nodes =
        written.nodes().stream()
            .map(node -> node.mapTables(this::own).named(own(Table.rows(node.name())).node()))
            .toList();
    Stratum stratum =
        written instanceof Stratum.Fixpoint
            ? new Stratum.Fixpoint(nodes.stream().map(Node.Distinct.class::cast).toList())
            : new Stratum.Single(nodes.get(0));
    var known = new Situation(catalog.program().strata(), situation.allStatistics(), Map.of());
    StratumPlan plan =
        new Planner(catalog.traits(), Strategy.AUTO, known, Optional.empty()).plan(stratum);
    transaction.run(plan.steps());
    stratum
        .names()
        .forEach(name -> record(name, Objects.requireNonNull(plan.nullable().get(name))));
  }

  private String rename(String node) {
    ownNames.put(node, prefix + node);
    return prefix + node;
  }

  private Table own(Table table) {
    return Table.rows(ownNames.getOrDefault(table.node(), table.node()));
  }

  private void record(String name, List<Boolean> nullable) {
    situation.recordCreation(name, transaction.count(Table.rows(name)), nullable);
    drops.add(new Step.Drop(Table.rows(name)));
  }
}
