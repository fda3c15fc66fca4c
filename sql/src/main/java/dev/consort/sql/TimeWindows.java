package dev.consort.sql;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Origin;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.sql.rows.Subquery;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Turns a comparison of a column with the moving clock into joins on equality, which every engine
 * can follow from a small change.
 *
 * <pre>
 * before   sale, clock    where sale.at > clock.now - 30 days
 * after    sale, passing  where sale.at = passing.at
 *
 * passing        = times in a whole minute   + times in the edge's minute, after the edge
 * whole minutes  = minutes in a whole hour   + minutes in the edge's hour, after its minute
 * whole hours    = hours after the edge's hour
 * </pre>
 *
 * The times, minutes and hours are those that the column has. So a tick reads the times of the
 * minutes that the edge leaves and enters, and once an hour the hours.
 *
 * @param clock the atom that reads it
 */
record TimeWindows(ClockEdges nodes, int clock) {
  private static final Map<Function, Function> MIRRORED =
      Map.of(
          Function.LESS, Function.GREATER,
          Function.LESS_OR_EQUAL, Function.GREATER_OR_EQUAL,
          Function.GREATER, Function.LESS,
          Function.GREATER_OR_EQUAL, Function.LESS_OR_EQUAL);

  /** {@code mayIndex} says of which nodes the times may be listed. */
  Term in(Term written, Predicate<String> mayIndex) {
    Term term = written.withConditions(List.of());
    for (Expr condition : written.conditions()) {
      Expr.Call test = withClockLast(condition);
      Expr.Field column = test == null ? null : soleColumn(test.arguments().get(0));
      if (test != null
          && column != null
          && column.atom() != clock
          && term.atoms().get(column.atom()) instanceof Atom.Scan scan
          && !scan.table().node().equals(Subquery.CLOCK)
          && mayIndex.test(scan.table().node())) {
        Expr passing = new Expr.Field(term.atoms().size(), 0, column.type());
        term =
            term.joining(Atom.scan(passing(test, scan, column, term.origin())))
                .where(equal(column, passing));
      } else {
        term = term.where(condition);
      }
    }
    return term;
  }

  /** Null unless it compares something with a value of the clock that moves at every tick. */
  private Expr.@Nullable Call withClockLast(Expr condition) {
    if (!(condition instanceof Expr.Call call) || !MIRRORED.containsKey(call.function())) {
      return null;
    }
    Expr left = call.arguments().get(0);
    Expr right = call.arguments().get(1);
    if (ClockEdges.readsOnly(left, clock) && ticks(left)) {
      return new Expr.Call(
          Objects.requireNonNull(MIRRORED.get(call.function())), List.of(right, left), Type.BOOL);
    }
    return ClockEdges.readsOnly(right, clock) && ticks(right) ? call : null;
  }

  /** Whether the clock reaches a time without being cut to a day, or by {@code date_trunc}. */
  private static boolean ticks(Expr value) {
    if (!value.type().isMoment() || value.type().equals(Type.DATE)) {
      return false;
    }
    return value instanceof Expr.Call call
        ? call.function() != Function.DATE_TRUNC
            && call.arguments().stream().anyMatch(TimeWindows::ticks)
        : value instanceof Expr.Field;
  }

  /**
   * The one column that a time is computed from, unless that can fail on a row which is ruled out.
   */
  private static Expr.@Nullable Field soleColumn(Expr value) {
    List<Expr.Field> fields = value.fields().distinct().toList();
    return !value.canFail() && fields.size() == 1 && fields.get(0).type().isMoment()
        ? fields.get(0)
        : null;
  }

  /** The node of the column's values that pass the test. */
  private String passing(Expr.Call test, Atom.Scan table, Expr.Field column, Origin origin) {
    Expr time = ClockEdges.overFirstAtom(test.arguments().get(0));
    Expr edge = test.arguments().get(1);
    Function beyond =
        test.function() == Function.LESS || test.function() == Function.LESS_OR_EQUAL
            ? Function.LESS
            : Function.GREATER;
    Expr minute = own(0);
    Expr value = new Expr.Field(0, 0, column.type());

    String times =
        nodes.set(scan(table, ClockEdges.overFirstAtom(column), cut("minute", time)), origin);
    String minutes = nodes.set(scan(Atom.scan(times), own(1), cut("hour", own(1))), origin);
    String hours = nodes.set(scan(Atom.scan(minutes), own(1)), origin);

    String edgeHour = nodes.edge(List.of(cut("hour", edge)), origin);
    String wholeHours =
        nodes.bag(
            List.of(join(hours, edgeHour, own(0), Expr.test(beyond, own(0), other(0)))), origin);
    String edgeMinute = nodes.edge(List.of(cut("minute", edge), cut("hour", edge)), origin);
    String wholeMinutes =
        nodes.bag(
            List.of(
                join(minutes, wholeHours, minute, equal(own(1), other(0))),
                join(
                    minutes,
                    edgeMinute,
                    minute,
                    equal(own(1), other(1)),
                    Expr.test(beyond, minute, other(0)))),
            origin);
    String exactEdge = nodes.edge(List.of(edge, cut("minute", edge)), origin);
    Expr passes =
        Expr.test(
            test.function(), time.substitute(field -> value), new Expr.Field(1, 0, edge.type()));
    return nodes.bag(
        List.of(
            join(times, wholeMinutes, value, equal(own(1), other(0))),
            join(times, exactEdge, value, equal(own(1), other(1)), passes)),
        origin);
  }

  /** In UTC, where a later time is never in an earlier hour. */
  private static Expr cut(String unit, Expr time) {
    boolean isInstant = time.type().kind() == Type.Kind.TIMESTAMPTZ;
    return Functions.call(
        "date_trunc",
        Expr.of(unit),
        isInstant ? Functions.call("timezone", Expr.of(Type.UTC), time) : time);
  }

  private static Term scan(Atom table, Expr... head) {
    return Term.of(List.of(table), List.of(), List.of(head));
  }

  private static Term join(String first, String second, Expr head, Expr... conditions) {
    return Term.of(
        List.of(Atom.scan(first), Atom.scan(second)), List.of(conditions), List.of(head));
  }

  private static Expr equal(Expr left, Expr right) {
    return Expr.test(Function.EQUAL, left, right);
  }

  private static Expr own(int column) {
    return new Expr.Field(0, column, Type.TIMESTAMP);
  }

  private static Expr other(int column) {
    return new Expr.Field(1, column, Type.TIMESTAMP);
  }
}
