package dev.consort.sql.binding;

import dev.consort.algebra.DeclaredType;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.ArrayFunctions;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.JsonFunctions;
import dev.consort.algebra.functions.Literals;
import dev.consort.algebra.values.ArrayValue;
import dev.consort.sql.rows.ArrayRows;
import dev.consort.sql.rows.Context;
import dev.consort.sql.rows.DeclaredTypes;
import dev.consort.sql.rows.Rows;
import dev.consort.sql.rows.Series;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.FunctionCall;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Binds the functions that give rows. Each row is some values, and then its number from 1. */
record RowFunctions(Expressions expressions) {
  static final List<String> PAIR = List.of("key", "value");

  Rows bind(FunctionCall call) {
    return expressions
        .environment()
        .at(
            call,
            () ->
                switch (call.name()) {
                  case "generate_series" -> series(call);
                  case "unnest" -> unnest(call);
                  case "json_each", "json_each_text", "jsonb_each", "jsonb_each_text" ->
                      sideBySide(
                          PAIR.stream().map(it -> call.named(call.name() + "." + it)).toList());
                  case "regexp_matches" -> matches(call);
                  case "generate_subscripts" -> subscripts(call);
                  default -> sideBySide(List.of(call));
                });
  }

  /** A column for each call, with nulls after the shorter ones. */
  Rows sideBySide(List<FunctionCall> calls) {
    List<Expr> arrays = calls.stream().map(this::elements).toList();
    Context context = expressions.innerContext();
    Rows rows = ArrayRows.of(arrays, context);
    List<Expr> values = new ArrayList<>(rows.variables());
    for (int column = 0; column < calls.size(); column++) {
      if (calls.get(column).name().contains("_text") && values.get(column).type().isJson()) {
        values.set(column, JsonFunctions.text(values.get(column)));
      }
    }
    return values.equals(rows.variables())
        ? rows
        : rows.select(context.variables().freshFor(values), values);
  }

  /** The array of the values that a call gives. */
  private Expr elements(FunctionCall call) {
    Environment environment = expressions.environment();
    List<Expr> given = arguments(call);
    if (call.name().startsWith("json")) {
      return environment.at(call, () -> partsOfJson(call, given));
    } else if (call.name().endsWith("_to_table")) {
      return environment.at(
          call, () -> Functions.call(call.name().replace("table", "array"), given));
    } else if (!call.name().equals("unnest") || given.size() != 1) {
      throw environment.unsupported(
          "`" + call.name() + "` beside another function that gives rows", call);
    } else if (!given.get(0).type().isArray()) {
      throw environment.invalid("`unnest` takes arrays", call);
    }
    return given.get(0);
  }

  private Expr partsOfJson(FunctionCall call, List<Expr> given) {
    String name = call.name();
    if (given.size() != 1) {
      String function = name.replaceFirst("[.].*", "");
      throw expressions.environment().invalid("`" + function + "` takes one value", call);
    }
    Expr json = Functions.coerce(given.get(0), name.startsWith("jsonb") ? Type.JSONB : Type.JSON);
    if (name.endsWith("_keys") || name.endsWith(".key")) {
      return JsonFunctions.keys(json);
    } else if (name.endsWith(".value")) {
      return JsonFunctions.members(json);
    } else if (name.contains("_elements")) {
      return JsonFunctions.elements(json);
    }
    throw expressions.environment().unsupported("a key and its value as one value", call);
  }

  /** The names of a function's values, of which there are so many. */
  static List<String> names(FunctionCall call, String alias, int count) {
    if (call.name().contains("_each")) {
      return PAIR;
    }
    return call.name().contains("_elements")
        ? List.of("value")
        : Collections.nCopies(count, count == 1 ? alias : call.name());
  }

  private List<Expr> arguments(FunctionCall call) {
    return call.arguments().stream().map(expressions::compared).toList();
  }

  private Rows ofArray(Expr array) {
    return ArrayRows.of(List.of(array), expressions.innerContext());
  }

  private Rows unnest(FunctionCall call) {
    if (call.arguments().size() == 1
        && call.arguments().get(0) instanceof SqlExpression.ArrayOf written
        && !written.children().isEmpty()) {
      return ofValues(
          Casts.adapted(written.children().stream().map(expressions::compared).toList()));
    }
    List<Expr> arrays = arguments(call);
    if (arrays.isEmpty() || !arrays.stream().allMatch(array -> array.type().isArray())) {
      throw expressions.environment().invalid("`unnest` takes arrays", call);
    }
    if (arrays.size() == 1
        && Literals.value(arrays.get(0)) instanceof ArrayValue constant
        && !constant.isEmpty()) {
      Type element = constant.type().element();
      DeclaredTypes declared = expressions.environment().declared();
      return ofValues(
          constant.stream()
              .map(it -> it == null ? Expr.nullOf(element) : Literals.of(it, element))
              .map(it -> declared.marked(it, declared.of(arrays.get(0))))
              .toList());
    }
    return ArrayRows.of(arrays, expressions.innerContext());
  }

  /** Values that are written out are a row each, with no array between. */
  private Rows ofValues(List<Expr> values) {
    Context context = expressions.innerContext();
    Type type = Functions.commonType(values);
    List<Field> columns = List.of(context.fresh(type), context.fresh(Type.INT));
    context.declared().declare(columns.get(0), context.declared().common(values));
    List<Rows> rows = new ArrayList<>();
    for (Expr value : values) {
      List<Expr> row = List.of(Functions.cast(value, type), Expr.of(rows.size() + 1L));
      rows.add(Rows.UNIT.select(columns, row));
    }
    return context.inlined(Rows.sum(rows));
  }

  private Rows matches(FunctionCall call) {
    if (call.arguments().size() < 2 || call.arguments().size() > 3) {
      throw expressions
          .environment()
          .invalid("write `regexp_matches(text, pattern[, flags])`", call);
    }
    Context context = expressions.innerContext();
    Rows rows = ArrayRows.of(Functions.matchedGroups(arguments(call)), context);
    int groups = rows.variables().size() - 1;
    List<Expr> values =
        List.of(
            ArrayFunctions.of(List.copyOf(rows.variables().subList(0, groups))),
            rows.variables().get(groups));
    return rows.select(context.variables().freshFor(values), values);
  }

  private Rows subscripts(FunctionCall call) {
    List<Expr> given = arguments(call);
    if (given.size() != 2 || !given.get(0).type().isArray() || !given.get(1).equals(Expr.of(1))) {
      throw expressions.environment().invalid("write `generate_subscripts(array, 1)`", call);
    }
    Rows rows = ofArray(given.get(0));
    Field number = rows.variables().get(1);
    Field subscript = expressions.innerContext().fresh(Type.INT);
    expressions.environment().declared().declare(subscript, DeclaredType.COMPUTED_INTEGER);
    return rows.select(List.of(subscript, number), List.of(number, number));
  }

  private Rows series(FunctionCall call) {
    List<Expr> given = Casts.adapted(arguments(call));
    Context context = expressions.innerContext();
    if (given.size() == 2 || given.size() == 3) {
      Type ends = Functions.commonType(given.subList(0, 2));
      Expr step = given.size() == 2 ? Expr.of(1) : given.get(2);
      if (ends.isNumber()) {
        Type type = Functions.commonType(List.of(given.get(0), given.get(1), step));
        if (type.equals(Type.INT) || type.isDecimal()) {
          List<Expr> all =
              Stream.of(given.get(0), given.get(1), step)
                  .map(it -> Functions.cast(it, type))
                  .toList();
          Rows rows = new Series(all.get(0), all.get(1), all.get(2), context).evenlySpaced();
          context.declared().declare(rows.variables().get(0), context.declared().common(all));
          return rows;
        }
      } else if (given.size() == 3) {
        Type type = ends.kind() == Type.Kind.TIMESTAMPTZ ? ends : Type.TIMESTAMP;
        Expr start = Functions.coerce(given.get(0), type);
        Expr stop = Functions.coerce(given.get(1), type);
        var series = new Series(start, stop, Functions.coerce(step, Type.INTERVAL), context);
        List<BigDecimal> parts = IntervalFields.parts(series.step());
        boolean hasEvenDays = type.equals(Type.TIMESTAMP) || type.name().equals(Type.UTC);
        return parts.isEmpty()
                || parts.get(0).signum() != 0
                || (parts.get(1).signum() != 0 && !hasEvenDays)
            ? series.stepByStep()
            : series.evenlySpaced();
      }
    }
    String message =
        "`generate_series` takes two or three exact numbers, or two times and an interval";
    throw expressions.environment().invalid(message, call);
  }
}
