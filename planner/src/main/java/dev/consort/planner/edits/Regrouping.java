package dev.consort.planner.edits;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Grouping;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.groups.Summary;
import dev.consort.algebra.groups.Total;
import dev.consort.algebra.groups.Upkeep;
import dev.consort.algebra.plan.GroupedQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A fold of an aggregate's input onto that of a stored summary, which reads each of the summary's
 * groups as one row. That is sound if conditions, joins and keys read only the summary's keys, and
 * each call can be had from what the summary keeps for the same values.
 *
 * @param folded scans the summary's input as atom 0
 * @param set the grouping set of the summary that is read
 */
record Regrouping(Node.Aggregate wanted, Term folded, Node.Aggregate source, List<Integer> set) {
  /** Whether the fold treats all the rows of a stored group alike. */
  boolean isSound() {
    return Stream.of(
            folded.conditions().stream(),
            folded.atoms().stream().flatMap(atom -> atom.expressions().stream()),
            wanted.grouping().keys().stream().map(folded.head()::get))
        .flatMap(exprs -> exprs)
        .allMatch(this::readsOnlyKeys);
  }

  /** Whether a call's result follows from the summary. */
  boolean gives(AggregateCall call) {
    return switch (Upkeep.of(call, wanted.inputTypes())) {
      case FIXED -> true;
      case DELTA ->
          Total.behind(call, wanted.inputTypes()).stream()
              .allMatch(total -> total(total).isPresent());
      case EXTREME, RECOMPUTED -> result(call).isPresent();
    };
  }

  /** The input of a {@link GroupedQuery.RolledUp} that gives a summary of such calls. */
  Term partials(Summary summary, Table stored) {
    List<Expr> head = new ArrayList<>();
    for (int column = 0; column < wanted.inputTypes().size(); column++) {
      head.add(
          wanted.grouping().keys().contains(column)
              ? onKeys(folded.head().get(column))
              : Expr.of(false));
    }
    summary.totals().forEach(total -> head.add(total(total).orElseThrow()));
    summary
        .callsKept(Upkeep.EXTREME, Upkeep.RECOMPUTED)
        .forEach(call -> head.add(result(summary.calls().get(call)).orElseThrow()));
    Term groups =
        folded
            .withHead(List.of(Expr.of(true)))
            .mapExpressions(this::onKeys)
            .withAtom(0, Atom.scan(stored))
            .withHead(head);
    if (source.grouping().hasSeveralSets()) {
      long mask = Grouping.mask(source.grouping().keys(), set);
      groups =
          groups.where(
              Expr.test(
                  Function.EQUAL,
                  new Expr.Field(0, Summary.of(source).setColumn(), Type.INT),
                  Expr.of(mask)));
    }
    // A grand total is stored even when it has no rows.
    return set.isEmpty()
        ? groups.where(Expr.test(Function.LESS, Expr.of(0), total(Total.ROWS).orElseThrow()))
        : groups;
  }

  private boolean readsOnlyKeys(Expr expr) {
    return expr.fields().allMatch(field -> field.atom() != 0 || set.contains(field.column()));
  }

  private Expr onKeys(Expr expr) {
    return expr.substitute(
        field ->
            field.atom() == 0
                ? new Expr.Field(0, source.grouping().keys().indexOf(field.column()), field.type())
                : field);
  }

  /**
   * The column of the summary's input that one of the wanted input is, or else one that is none.
   */
  private int inSource(int column) {
    if (column == AggregateCall.UNFILTERED) {
      return column;
    }
    return folded.head().get(column) instanceof Expr.Field field && field.atom() == 0
        ? field.column()
        : Integer.MAX_VALUE;
  }

  private Optional<Expr> total(Total total) {
    Summary summary = Summary.of(source);
    Total twin =
        new Total(
            total.kind(),
            total.columns().stream().map(this::inSource).toList(),
            inSource(total.filter()),
            total.type());
    return summary.totals().contains(twin)
        ? Optional.of(new Expr.Field(0, summary.column(twin), total.type()))
        : Optional.empty();
  }

  /** A group's part in a result that no totals give. */
  private Optional<Expr> result(AggregateCall call) {
    AggregateCall twin =
        new AggregateCall(
            call.function(),
            call.arguments().stream().map(this::inSource).toList(),
            call.distinct(),
            inSource(call.filter()),
            call.order().stream()
                .map(key -> new SortKey(inSource(key.column()), key.descending(), key.nullsFirst()))
                .toList(),
            call.constant(),
            call.type());
    int index = source.calls().indexOf(twin);
    boolean combines =
        GroupedQuery.RolledUp.combines(call) || (keepsGroups() && !call.type().equals(Type.BOOL));
    return index >= 0 && combines
        ? Optional.of(new Expr.Field(0, Summary.of(source).resultColumn(index), call.type()))
        : Optional.empty();
  }

  /** Whether each wanted group is one stored group, and exists only if that has rows. */
  private boolean keepsGroups() {
    return folded.atoms().size() == 1
        && !wanted.grouping().hasSeveralSets()
        && !set.isEmpty()
        && wanted.grouping().keys().stream().map(this::inSource).toList().containsAll(set);
  }
}
