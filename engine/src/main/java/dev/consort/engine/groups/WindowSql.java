package dev.consort.engine.groups;

import dev.consort.algebra.Type;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Frame;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.groups.WindowCall;
import dev.consort.algebra.groups.WindowFunction;
import dev.consort.engine.scalars.ScalarSql;
import dev.consort.engine.sql.Select;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Window calls whose results depend on nothing but the rows.
 *
 * <p>Where order among peers matters, the remaining columns join the sort keys. That would change
 * what a {@code RANGE} or {@code GROUPS} frame holds, so for those frames inner queries number the
 * rows in the full order and find the first and last number in each frame.
 */
final class WindowSql {
  private final AggregateSql aggregates;
  private final List<Integer> partition;
  private final List<WindowCall> calls;
  private final List<Integer> columns;
  private final Optional<PlainFrames> plain;

  /** The items that each inner query adds, by their SQL, from the inside out. */
  private final List<Map<String, String>> layers =
      List.of(new LinkedHashMap<>(), new LinkedHashMap<>(), new LinkedHashMap<>());

  WindowSql(AggregateSql aggregates, List<Integer> partition, List<WindowCall> calls) {
    this.aggregates = aggregates;
    this.partition = partition;
    this.calls = calls;
    this.plain = aggregates.dialect().groups().plainFrames();
    this.columns = IntStream.range(0, aggregates.input().size()).boxed().toList();
  }

  String select(String input) {
    List<String> items = new ArrayList<>(columns.stream().map(Select::column).toList());
    for (WindowCall call : calls) {
      items.add(
          call instanceof WindowCall.Aggregated aggregated
              ? aggregated(aggregated)
              : positional((WindowCall.Positional) call));
    }
    String rows = input;
    for (Map<String, String> layer : layers) {
      if (!layer.isEmpty()) {
        StringBuilder added = new StringBuilder();
        layer.forEach((item, name) -> added.append(", ").append(item).append(" AS ").append(name));
        rows = "SELECT *" + added + " FROM (" + rows + ") s";
      }
    }
    return "SELECT " + AggregateSql.numbered(items) + " FROM (" + rows + ") s";
  }

  private String aggregated(WindowCall.Aggregated window) {
    AggregateCall call = window.call();
    if (!call.function().joinsText()) {
      return aggregates.result(call, framed(window));
    }
    String text = Select.column(call.arguments().get(0));
    AggregateClauses rows = AggregateClauses.of(call, framed(window));
    if (countsRows(window)) {
      return rows.call("string_agg", text, aggregates.separator(call));
    }
    String kept = rows.kept(text);
    if (plain.isPresent()) {
      return plain.get().joined(kept, aggregates.separator(call), place(window), framed(window));
    }
    String whole = frame(new Frame(Frame.Mode.ROWS, Frame.Bound.FIRST, Frame.Bound.LAST));
    return "CASE WHEN %s > 0 THEN array_to_string((array_agg(%s)%s)[%s:%s], %s) END"
        .formatted(
            rows.call("count", text),
            kept,
            over(fullOrder(window) + whole),
            edge("min", window),
            edge("max", window),
            aggregates.separator(call));
  }

  private String positional(WindowCall.Positional call) {
    WindowFunction function = call.function();
    String name = function.sqlName();
    if (function.treatsPeersAlike()) {
      return name + "()" + over(peerOrder(call));
    }
    List<String> arguments =
        new ArrayList<>(call.arguments().stream().map(Select::column).toList());
    switch (function) {
      case NTILE -> arguments.add(String.valueOf(call.constant()));
      case LAG, LEAD, NTH_VALUE -> arguments.add(1, String.valueOf(call.constant()));
      default -> {}
    }
    String applied = name + "(" + String.join(", ", arguments) + ")";
    if (function.readsFrame()) {
      return countsRows(call) ? applied + framed(call) : picked(call);
    }
    String result = applied + over(fullOrder(call));
    return function == WindowFunction.NTILE ? NumberCasts.toExact(result, Type.INT) : result;
  }

  /** A value of a frame of peers, found by its distance from the current row. */
  private String picked(WindowCall.Positional call) {
    if (plain.isPresent()) {
      String value = Select.column(call.arguments().get(0));
      return plain.get().picked(call, value, place(call), framed(call));
    }
    String last = edge("max", call);
    String wanted =
        switch (call.function()) {
          case FIRST_VALUE -> edge("min", call);
          case LAST_VALUE -> last;
          default -> "(" + edge("min", call) + " + " + (call.constant() - 1) + ")";
        };
    String distance = "CAST(least(%s, %s) - %s AS INTEGER)".formatted(wanted, last, place(call));
    return "CASE WHEN %s <= %s THEN lead(%s, coalesce(%s, 0))%s END"
        .formatted(
            wanted, last, Select.column(call.arguments().get(0)), distance, over(fullOrder(call)));
  }

  private String edge(String extreme, WindowCall call) {
    return inner(2, extreme + "(" + place(call) + ")" + framed(call));
  }

  private String place(WindowCall call) {
    return inner(1, "row_number()" + over(fullOrder(call)));
  }

  /** Equal rows too must keep one order among themselves if more than one sort tells them apart. */
  private String fullOrder(WindowCall call) {
    String order = aggregates.orderBy(SortKey.total(call.order(), columns.size()));
    List<WindowCall> sensitive = calls.stream().filter(WindowSql::tellsPeersApart).toList();
    boolean oneSort =
        sensitive.stream().map(WindowCall::order).distinct().count() <= 1
            && sensitive.stream().noneMatch(WindowSql::needsEdges);
    String copy = "row_number() OVER (" + AggregateSql.partitionBy(columns) + "ORDER BY c0)";
    return oneSort ? order : order + ", " + inner(0, copy);
  }

  private String inner(int depth, String item) {
    Map<String, String> layer = layers.get(depth);
    layer.putIfAbsent(item, "layer" + depth + "_" + layer.size());
    return String.valueOf(layer.get(item));
  }

  private static boolean picksFromFrame(WindowCall call) {
    return call instanceof WindowCall.Positional positional
        ? positional.function().readsFrame()
        : ((WindowCall.Aggregated) call).call().function().joinsText();
  }

  private static boolean needsEdges(WindowCall call) {
    return picksFromFrame(call) && !countsRows(call);
  }

  private static boolean tellsPeersApart(WindowCall call) {
    return call instanceof WindowCall.Positional positional
        ? !positional.function().treatsPeersAlike()
        : picksFromFrame(call) || call.frame().mode() == Frame.Mode.ROWS;
  }

  /** Whether more sort keys leave the call's meaning alone. */
  private static boolean countsRows(WindowCall call) {
    Frame frame = call.frame();
    boolean fromStart = frame.start().equals(Frame.Bound.FIRST);
    boolean takesFirst =
        call instanceof WindowCall.Positional positional
            && positional.function() == WindowFunction.FIRST_VALUE
            && !frame.end().hasOffset();
    return frame.mode() == Frame.Mode.ROWS
        || (picksFromFrame(call)
            && fromStart
            && (takesFirst || frame.end().equals(Frame.Bound.LAST)));
  }

  private String framed(WindowCall call) {
    Frame frame = call.frame();
    if (plain.isEmpty() || frame.mode() == Frame.Mode.ROWS) {
      return over((countsRows(call) ? fullOrder(call) : peerOrder(call)) + frame(frame));
    }
    Frame range = new Frame(Frame.Mode.RANGE, frame.start(), frame.end());
    return over((countsRows(call) ? fullOrder(call) : rangeOrder(call)) + frame(range));
  }

  /** An order in which a {@code RANGE} frame holds what the call's own frame does. */
  private String rangeOrder(WindowCall call) {
    Frame frame = call.frame();
    if (!frame.start().hasOffset() && !frame.end().hasOffset()) {
      return peerOrder(call);
    }
    if (frame.mode() == Frame.Mode.GROUPS) {
      return "ORDER BY " + inner(1, "dense_rank()" + over(peerOrder(call)));
    }
    int key = call.order().get(0).column();
    String name = Select.column(key);
    return peerOrder(call)
        .replace(name, plain.orElseThrow().measured(name, aggregates.input().get(key), frame));
  }

  /** Some engines want an order even where all rows are peers. */
  private String peerOrder(WindowCall call) {
    return call.order().isEmpty() && plain.isPresent()
        ? "ORDER BY " + inner(0, "0")
        : aggregates.orderBy(call.order());
  }

  private String over(String rest) {
    return " OVER (" + AggregateSql.partitionBy(partition) + rest + ")";
  }

  private static String frame(Frame frame) {
    return " %s BETWEEN %s AND %s"
        .formatted(frame.mode(), bound(frame.start()), bound(frame.end()));
  }

  private static String bound(Frame.Bound bound) {
    String side = bound.side().name().replace('_', ' ');
    if (!bound.hasOffset()) {
      return side;
    }
    return switch (bound.unit()) {
      case NUMBER -> bound.offset() + " " + side;
      case MONTHS -> "INTERVAL '" + bound.offset() + " months' " + side;
      case MICROSECONDS ->
          "INTERVAL '" + ScalarSql.duration(new BigInteger(bound.offset())) + "' " + side;
    };
  }
}
