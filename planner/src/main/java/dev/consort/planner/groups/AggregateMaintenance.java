package dev.consort.planner.groups;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.groups.Summary;
import dev.consort.algebra.groups.Upkeep;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.plan.Traits;
import dev.consort.planner.DeferFailures;
import dev.consort.planner.Maintenance;
import dev.consort.planner.Matching;
import dev.consort.planner.Situation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * A summary table, after Palpanas, Sidle, Cochrane and Pirahesh. The input's change is summed by
 * group and added to the stored totals. That settles a group unless it is {@linkplain StaleGroups
 * stale}, which it never is once it has no rows, or when all that it lost lay short of its minimum
 * and maximum.
 */
public final class AggregateMaintenance implements Maintenance {
  private final Node.Aggregate node;
  private final Situation situation;
  private final Summary summary;
  private final Table rows;
  private final Table merged;
  private final Table settled;
  private final GroupedQuery.Merged merge;
  private final StaleGroups stale;
  private final boolean followsFromTotals;
  private final boolean isOrdered;

  public AggregateMaintenance(
      Node.Aggregate node, Matching matching, Situation situation, Traits traits) {
    this.node = node;
    this.situation = situation;
    this.summary = Summary.of(node);
    this.followsFromTotals = summary.callsKept(Upkeep.EXTREME, Upkeep.RECOMPUTED).isEmpty();
    this.rows = Table.rows(node.name());
    this.merged = new Table(node.name(), "merged");
    this.settled = new Table(node.name(), "settled");
    this.isOrdered = StaleGroups.areOrdered(node, summary, traits);
    Query change =
        isOrdered ? Query.talliedRowsOf(StaleGroups.moved(node), node.inputTypes()) : inputChange();
    this.merge = new GroupedQuery.Merged(change, summary, rows, sameGroup(matching));
    this.stale = new StaleGroups(node, merge, matching, traits);
  }

  @Override
  public List<Step> build() {
    Query input = PushKeysDown.copies(node.inputTypes(), node.input());
    return List.of(
        new Step.Compute(Table.fresh(node.name()), new GroupedQuery.Summarised(input, summary)));
  }

  @Override
  public List<Step> maintain() {
    List<Step> steps = new ArrayList<>();
    if (isOrdered) {
      steps.add(new Step.Compute(StaleGroups.moved(node), inputChange()));
    }
    steps.add(new Step.Compute(merged, merge));
    if (!followsFromTotals) {
      steps.addAll(
          stale.settle(
              remaining(merged, merge.types()), settled, situation.roughRows(node.name())));
    }
    Table touched = followsFromTotals ? merged : settled;
    Term after = remaining(touched, summary.types());
    steps.add(new Step.Compute(Table.change(node.name()), change(touched)));
    steps.add(new Step.Remove(rows, merged, merge.match()));
    steps.add(new Step.Append(rows, Query.copies(summary.types(), List.of(after))));
    return steps;
  }

  /**
   * Totals need no netting. Other results do, so that rows which cancel, as when an update alters
   * no column that is read, make no group stale.
   */
  private Query inputChange() {
    List<Term> terms = situation.inputChange(node);
    boolean canCancel =
        terms.size() > 1
            || node.reads().stream()
                .anyMatch(input -> situation.gains(input) && situation.loses(input));
    return canCancel && !followsFromTotals
        ? DeferFailures.net(node.inputTypes(), terms)
        : DeferFailures.in(
            terms, safe -> new Query.Sum(Query.Form.WEIGHTED, node.inputTypes(), safe));
  }

  private List<Expr> sameGroup(Matching matching) {
    List<Expr> match = new ArrayList<>();
    for (int column : summary.identity()) {
      boolean nullable = column < node.grouping().keys().size() && matching.nullable().get(column);
      Type type = summary.types().get(column);
      match.add(
          Expr.test(
              nullable ? Function.SAME : Function.EQUAL,
              new Expr.Field(0, column, type),
              new Expr.Field(1, column, type)));
    }
    return match;
  }

  private Term remaining(Table groups, List<Type> columns) {
    return Term.copying(Atom.scan(groups), columns).where(flag(merge.exists()));
  }

  /** No two groups of one set have the same visible row, so only a group's own two can cancel. */
  private Query change(Table touched) {
    List<Expr> now = Expr.fields(0, node.types());
    List<Expr> before = new ArrayList<>(now);
    List<Expr> alike = new ArrayList<>(List.of(flag(merge.existed()), flag(merge.exists())));
    for (int call = 0; call < node.calls().size(); call++) {
      int column = summary.resultColumn(call);
      before.set(column, new Expr.Field(0, merge.resultBefore(call), now.get(column).type()));
      alike.add(Expr.test(Function.SAME, now.get(column), before.get(column)));
    }
    Expr differs = Expr.test(Function.NOT, new Expr.Call(Function.AND, alike, Type.BOOL));
    Term gone =
        Term.of(List.of(Atom.scan(touched)), List.of(flag(merge.existed())), before).times(-1);
    List<Term> terms =
        new ArrayList<>(
            List.of(remaining(touched, node.types()).where(differs), gone.where(differs)));
    if (touched.equals(settled)) {
      terms.add(
          gone.withAtom(0, Atom.scan(merged)).where(Expr.test(Function.NOT, flag(merge.exists()))));
    }
    Query.Form form = node.grouping().hasSeveralSets() ? Query.Form.NET : Query.Form.WEIGHTED;
    return new Query.Sum(form, node.types(), terms);
  }

  static Expr flag(int column) {
    return new Expr.Field(0, column, Type.BOOL);
  }

  @Override
  public Effort effort(Situation now) {
    int statements = followsFromTotals ? 5 : 6 + node.grouping().sets().size();
    double rereading = followsFromTotals ? 0 : new Rereading(node, now).ofSummary(summary);
    return new Effort(statements, 1, 1, 3 + rereading);
  }

  @Override
  public String technique() {
    List<String> parts = new ArrayList<>();
    describe(Upkeep.DELTA, "by delta", parts);
    describe(
        Upkeep.EXTREME,
        onlyGains() ? "from inserted values alone" : "recomputed only where the extreme is deleted",
        parts);
    describe(Upkeep.RECOMPUTED, "recomputed for touched groups", parts);
    return parts.isEmpty() ? "groups counted by delta" : String.join("; ", parts);
  }

  private void describe(Upkeep upkeep, String how, List<String> parts) {
    String names =
        summary.callsKept(upkeep).stream()
            .map(call -> node.calls().get(call).function().sqlName())
            .distinct()
            .collect(Collectors.joining(", "));
    if (!names.isEmpty()) {
      parts.add(names + " " + how);
    }
  }

  private boolean onlyGains() {
    return node.input().stream()
        .allMatch(term -> term.reads().allMatch(read -> onlyGains(term, read)));
  }

  private boolean onlyGains(Term term, Atom.Read read) {
    String input = read.table().node();
    boolean grows = term.coefficient() > 0 && read instanceof Atom.Scan;
    return !situation.hasChange(input) || (grows && !situation.loses(input));
  }

  @Override
  public String outcome(ToLongFunction<Table> sizes) {
    long touched = sizes.applyAsLong(merged);
    if (touched == 0) {
      return "no group touched, as nothing that it reads differs";
    }
    if (followsFromTotals) {
      return Counts.of(touched, "group") + " touched";
    }
    long emptied = touched - sizes.applyAsLong(settled);
    return "%s touched, %s%d recomputed"
        .formatted(
            Counts.of(touched, "group"),
            emptied == 0 ? "" : emptied + " emptied, ",
            stale.count(sizes));
  }
}
