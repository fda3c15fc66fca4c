package dev.consort.planner.groups;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.evaluation.groups.SortedResult;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Grouping;
import dev.consort.algebra.groups.Summary;
import dev.consort.algebra.groups.Upkeep;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.plan.Traits;
import dev.consort.planner.Matching;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Recomputes, for the groups in which a change did not settle them, the results that no totals
 * give. Each grouping set reads its own groups' rows from the input: a median of medians is no
 * median, and a stale month should not cost a pass over the year.
 *
 * @param matching of the node's rows
 */
record StaleGroups(
    Node.Aggregate node, GroupedQuery.Merged merge, Matching matching, Traits traits) {
  private static final long FEW_GROUPS = 3;

  /** Fills {@code settled} with the rows of {@code touched}, a term over the merged groups. */
  List<Step> settle(Term touched, Table settled, long storedGroups) {
    List<Step> steps = new ArrayList<>();
    List<Term> terms = new ArrayList<>();
    terms.add(touched.where(Expr.test(Function.NOT, AggregateMaintenance.flag(merge.stale()))));
    for (int set = 0; set < sets().size(); set++) {
      Term stale = touched.where(isStaleIn(set));
      List<Expr> keys = keysOf(set, touched);
      Term listed = stale.withHead(keys.isEmpty() ? List.of(Expr.of(true)) : keys);
      steps.add(new Step.Compute(keyTable(set), Query.copies(listed.types(), List.of(listed))));
      terms.add(withResults(stale, set));
    }
    Query rows = Query.copies(touched.types(), terms);
    Query query = rows;
    for (int set = 0; set < sets().size(); set++) {
      query = new Query.With(resultTable(set), staleResults(set), query);
    }
    Step some = new Step.Compute(settled, query);
    if (node.grouping().hasSeveralSets() || traits.hasIndexes()) {
      steps.add(some);
      return steps;
    }
    Query input = PushKeysDown.copies(node.inputTypes(), node.input());
    Step all = new Step.Compute(settled, new Query.With(resultTable(0), results(0, input), rows));
    // With nearly every group stale, testing each row's key costs more than it saves.
    long most = Math.max(FEW_GROUPS, storedGroups * 3 / 4);
    steps.add(new Step.Choose(keyTable(0), most, List.of(some), List.of(all)));
    return steps;
  }

  long count(ToLongFunction<Table> sizes) {
    return IntStream.range(0, sets().size()).mapToObj(this::keyTable).mapToLong(sizes).sum();
  }

  private List<Expr> isStaleIn(int set) {
    Expr stale = AggregateMaintenance.flag(merge.stale());
    if (!node.grouping().hasSeveralSets()) {
      return List.of(stale);
    }
    long mask = Grouping.mask(node.grouping().keys(), sets().get(set));
    Expr stored = new Expr.Field(0, merge.summary().setColumn(), Type.INT);
    return List.of(stale, Expr.test(Function.EQUAL, stored, Expr.of(mask)));
  }

  private Query inputWithin(int set) {
    return new PushKeysDown(keyTable(set), sets().get(set), matching.on(positionsOf(set)), traits)
        .into(node.inputTypes(), node.input());
  }

  /** Whether an engine can keep the groups in order, and read all these results from that. */
  static boolean areOrdered(Node.Aggregate node, Summary summary, Traits traits) {
    List<Integer> calls = summary.callsKept(Upkeep.EXTREME, Upkeep.RECOMPUTED);
    return traits.can(Traits.Ability.ORDERED_GROUPS)
        && !calls.isEmpty()
        && calls.stream().map(node.calls()::get).allMatch(SortedResult::answers);
  }

  /** Where the input's change is kept for ordered groups. */
  static Table moved(Node node) {
    return new Table(node.name(), "moved");
  }

  private Query staleResults(int set) {
    GroupedQuery results = results(set, inputWithin(set));
    return areOrdered(node, merge.summary(), traits)
        ? new GroupedQuery.Ordered(results, keyTable(set), moved(node))
        : results;
  }

  private GroupedQuery results(int set, Query rows) {
    List<AggregateCall> calls = recomputed().stream().map(node.calls()::get).toList();
    return new GroupedQuery.Summarised(
        rows, Summary.ofResults(node.inputTypes(), Grouping.by(sets().get(set)), calls));
  }

  private Term withResults(Term stale, int set) {
    List<Expr> head = new ArrayList<>(stale.head());
    int column = sets().get(set).size();
    for (int call : recomputed()) {
      Type type = node.calls().get(call).type();
      head.set(merge.summary().resultColumn(call), new Expr.Field(1, column++, type));
    }
    return stale
        .joining(Atom.scan(resultTable(set)))
        .where(matching.on(positionsOf(set)).between(keysOf(set, stale), 1))
        .withHead(head);
  }

  private List<Integer> recomputed() {
    return merge.summary().callsKept(Upkeep.EXTREME, Upkeep.RECOMPUTED);
  }

  private List<Expr> keysOf(int set, Term groups) {
    return positionsOf(set).stream().map(groups.head()::get).toList();
  }

  /** Where a set's keys stand in the summary. */
  private List<Integer> positionsOf(int set) {
    return sets().get(set).stream().map(node.grouping().keys()::indexOf).toList();
  }

  private List<List<Integer>> sets() {
    return node.grouping().sets();
  }

  private Table keyTable(int set) {
    return new Table(node.name(), "stale" + set);
  }

  private Table resultTable(int set) {
    return new Table(node.name(), "results" + set);
  }
}
