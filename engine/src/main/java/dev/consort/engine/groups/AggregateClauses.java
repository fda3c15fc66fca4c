package dev.consort.engine.groups;

import dev.consort.algebra.groups.AggregateCall;
import dev.consort.engine.sql.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The clauses that choose the rows of a native aggregate.
 *
 * @param conditions what a row must meet to count
 * @param window the empty text, or {@code OVER (…)} after a space
 */
record AggregateClauses(boolean distinct, List<String> conditions, String window) {
  static AggregateClauses of(AggregateCall call, String window) {
    return new AggregateClauses(call.distinct(), List.of(), window).filteredBy(call.filter());
  }

  static AggregateClauses plain() {
    return new AggregateClauses(false, List.of(), "");
  }

  AggregateClauses filteredBy(int column) {
    return column == AggregateCall.UNFILTERED ? this : where(Select.column(column));
  }

  AggregateClauses where(String condition) {
    return new AggregateClauses(
        distinct, Stream.concat(conditions.stream(), Stream.of(condition)).toList(), window);
  }

  /** Only the rows in which none of these columns is null. */
  AggregateClauses having(List<Integer> columns) {
    AggregateClauses narrowed = this;
    for (int column : columns) {
      narrowed = narrowed.where(Select.column(column) + " IS NOT NULL");
    }
    return narrowed;
  }

  String filter() {
    return conditions.isEmpty() ? "" : " FILTER (WHERE " + String.join(" AND ", conditions) + ")";
  }

  /** A call that skips the rows in which its first argument is null. */
  String call(String function, String first, String... others) {
    // Not every engine takes a FILTER in a window.
    boolean hides = !window.isEmpty() && !conditions.isEmpty();
    List<String> arguments = new ArrayList<>(List.of(others));
    arguments.add(0, hides ? kept(first.equals("*") ? "1" : first) : first);
    String list = (distinct ? "DISTINCT " : "") + String.join(", ", arguments);
    return function + "(" + list + ")" + (hides ? "" : filter()) + window;
  }

  /** The value in the rows that count, and null in the others. */
  String kept(String value) {
    return conditions.isEmpty()
        ? value
        : "CASE WHEN " + String.join(" AND ", conditions) + " THEN " + value + " END";
  }

  /** The number of rows in which none of these columns is null. */
  String count(List<Integer> columns) {
    return columns.size() == 1
        ? call("count", Select.column(columns.get(0)))
        : having(columns).call("count", "*");
  }
}
