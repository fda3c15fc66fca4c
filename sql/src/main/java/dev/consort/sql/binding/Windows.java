package dev.consort.sql.binding;

import dev.consort.algebra.DeclaredType;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Frame;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.groups.WindowCall;
import dev.consort.algebra.groups.WindowFunction;
import dev.consort.sql.rows.DeclaredTypes;
import dev.consort.sql.rows.Groups;
import dev.consort.sql.rows.Inputs;
import dev.consort.sql.rows.Rows;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.FunctionCall;
import dev.consort.sql.tree.SqlQuery.NamedWindow;
import dev.consort.sql.tree.WindowSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The window calls of one {@code SELECT}. Those over the same partition share a node. */
final class Windows {
  private final List<NamedWindow> declared;
  private final Environment environment;
  private final Map<Call, Field> results = new LinkedHashMap<>();

  /** A call whose positions count its own {@code inputs}. */
  private record Call(List<Expr> partition, List<Expr> inputs, WindowCall call) {}

  Windows(List<NamedWindow> declared, Environment environment) {
    this.declared = declared;
    this.environment = environment;
  }

  /** A call's value, in terms of the variables that will hold results. */
  Expr add(FunctionCall written, WindowSpec over, Expressions expressions) {
    WindowClause window = WindowClause.of(over, declared, environment);
    List<Expr> partition =
        window.partition().stream().map(expressions::bind).map(Functions::key).distinct().toList();
    Inputs inputs = new Inputs(Rows.UNIT, environment.context());
    Frame frame = environment.at(written, () -> window.frame(expressions));
    boolean spansDays = window.spansDays(expressions);
    List<SortKey> order =
        Ordering.keys(
            window.order().stream()
                .map(it -> Ordering.of(it, expressions::bind, environment))
                .map(
                    it ->
                        it.by(
                            environment.at(written, () -> measured(it.value(), frame, spansDays))))
                .toList(),
            inputs);
    java.util.function.Function<WindowCall, Field> result =
        call ->
            results.computeIfAbsent(
                new Call(partition, inputs.values(), call),
                it -> environment.context().fresh(call.type()));
    if (Invocation.isAggregate(written.name())) {
      return new Invocation(
              written,
              expressions,
              inputs,
              call -> result.apply(WindowCall.of(call, order, frame, inputs.types())))
          .bind();
    }
    WindowCall.Positional call =
        (WindowCall.Positional)
            environment.at(written, () -> positional(written, order, frame, expressions, inputs));
    DeclaredTypes declared = environment.declared();
    Field variable = result.apply(call);
    declared.declare(
        variable,
        call.function() == WindowFunction.NTILE
            ? DeclaredType.COMPUTED_INTEGER
            : declared.common(call.arguments().stream().map(inputs.values()::get).toList()));
    return variable;
  }

  /** A range of instants or times is one of timestamps, unless its days could be uneven. */
  private static Expr measured(Expr key, Frame frame, boolean spansDays) {
    Type type = key.type();
    if (frame.mode() != Frame.Mode.RANGE
        || !(frame.start().hasOffset() || frame.end().hasOffset())) {
      return key;
    } else if (type.equals(Type.TIME)) {
      if (spansDays) {
        throw Problem.of(
                Problem.Category.UNSUPPORTED,
                "a RANGE of days or months over times of day is not supported")
            .withHelp("write the offset in hours")
            .exception();
      }
      return Functions.call("+", Functions.cast(Expr.of("2000-01-01"), Type.DATE), key);
    } else if (type.kind() != Type.Kind.TIMESTAMPTZ) {
      return key;
    } else if (spansDays && !type.name().equals(Type.UTC)) {
      throw Problem.of(
              Problem.Category.UNSUPPORTED,
              "a RANGE of days or months over instants is not supported in the zone " + type.name())
          .withHelp("write the offset in hours, or order by the local time, with `::timestamp`")
          .exception();
    }
    return Functions.call("timezone", Expr.of(Type.UTC), key);
  }

  private WindowCall positional(
      FunctionCall written,
      List<SortKey> order,
      Frame frame,
      Expressions expressions,
      Inputs inputs) {
    String name = written.name();

    WindowFunction function =
        WindowFunction.named(name)
            .orElseThrow(
                () -> environment.unsupported("the window function `" + name + "`", written));
    if (written.hasAggregateClause()) {
      throw environment.invalid("`" + name + "` takes no DISTINCT, ORDER BY or FILTER", written);
    }
    List<SqlExpression> arguments = new ArrayList<>(written.arguments());
    boolean shifts = function == WindowFunction.LAG || function == WindowFunction.LEAD;
    long constant = 1;
    if (function == WindowFunction.NTILE || function == WindowFunction.NTH_VALUE) {
      if (arguments.size() != (function == WindowFunction.NTILE ? 1 : 2)) {
        throw environment.invalid("`" + name + "` has the wrong number of arguments", written);
      }
      constant = expressions.wholeConstant(arguments.remove(arguments.size() - 1));
    } else if (shifts && arguments.size() > 1) {
      constant = expressions.wholeConstant(arguments.remove(1));
    }
    List<Expr> values = arguments.stream().map(expressions::bind).toList();
    if (shifts && values.size() == 2) {
      Type common = Functions.commonType(values);
      values = values.stream().map(value -> Functions.cast(value, common)).toList();
    }
    return WindowCall.of(name, inputs.addAll(values), constant, order, frame, inputs.types());
  }

  boolean isEmpty() {
    return results.isEmpty();
  }

  boolean gives(Field variable) {
    return results.containsValue(variable);
  }

  /** The rows with every call's result, and the other variables that {@code needed} reads. */
  Rows over(Rows input, List<Expr> needed) {
    Rows rows = input;
    List<Call> pending = new ArrayList<>(results.keySet());
    while (!pending.isEmpty()) {
      List<Expr> partition = pending.get(0).partition();
      List<Call> batch =
          pending.stream()
              .filter(it -> Set.copyOf(it.partition()).equals(Set.copyOf(partition)))
              .toList();
      pending.removeAll(batch);
      Inputs inputs = new Inputs(rows, environment.context());
      Stream<Expr> later =
          pending.stream()
              .flatMap(it -> Stream.concat(it.partition().stream(), it.inputs().stream()));
      Stream.concat(needed.stream(), later)
          .flatMap(Expr::fields)
          .filter(rows::defines)
          .forEach(inputs::add);
      List<Integer> positions = inputs.addAll(partition);
      Map<Field, WindowCall> calls = new LinkedHashMap<>();
      for (Call call : batch) {
        calls.put(results.get(call), moved(call.call(), inputs.addAll(call.inputs())));
      }
      rows = new Groups(inputs.of(rows), environment.context()).window(positions, calls);
    }
    return rows;
  }

  private static WindowCall moved(WindowCall call, List<Integer> positions) {
    List<SortKey> order =
        call.order().stream()
            .map(
                key -> new SortKey(positions.get(key.column()), key.descending(), key.nullsFirst()))
            .toList();
    if (call instanceof WindowCall.Positional it) {
      List<Integer> arguments = it.arguments().stream().map(positions::get).toList();
      return new WindowCall.Positional(
          it.function(), arguments, it.constant(), order, it.frame(), it.type());
    }
    AggregateCall it = ((WindowCall.Aggregated) call).call();
    return new WindowCall.Aggregated(
        new AggregateCall(
            it.function(),
            it.arguments().stream().map(positions::get).toList(),
            it.distinct(),
            it.isFiltered() ? positions.get(it.filter()) : it.filter(),
            it.order(),
            it.constant(),
            it.type()),
        order,
        call.frame());
  }
}
