package dev.consort.engine.scalars;

import dev.consort.algebra.Column;
import dev.consort.algebra.DeclaredType;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.evaluation.Evaluator;
import dev.consort.algebra.evaluation.Scalar;
import dev.consort.algebra.functions.ArrayFunctions;
import dev.consort.algebra.functions.DerivedAggregates;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.JsonFunctions;
import dev.consort.algebra.functions.Literals;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.algebra.values.Domain;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One line of calls.txt: an expression in prefix form, and the same in plain PostgreSQL. */
final class WrittenCall {
  private static final Pattern TOKEN = Pattern.compile("[()]|'[^']*'|[^ ()]+");
  private static final Map<String, Type> CASTS =
      Map.ofEntries(
          Map.entry("int", Type.INT),
          Map.entry("bool", Type.BOOL),
          Map.entry("decimal", Type.decimal(12, 2)),
          Map.entry("numeric", Type.NUMERIC),
          Map.entry("real", Type.REAL),
          Map.entry("uuid", Type.UUID),
          Map.entry("clock", Type.TIME),
          Map.entry("jsonb", Type.JSONB),
          Map.entry("json", Type.JSON),
          Map.entry("bytea", Type.BYTEA),
          Map.entry("berlin", Type.timestamptz("Europe/Berlin")),
          Map.entry("mood", Type.enumOf("mood", List.of("sad", "ok"))),
          Map.entry("int_array", Type.INT.array()),
          Map.entry("text_array", Type.TEXT.array()));

  private record Parsed(Expr expression, String plain) {}

  final List<Variable> variables = new ArrayList<>();
  final boolean approximate;
  final Expr expression;
  final String plain;

  WrittenCall(String line, Map<String, Variable> known) {
    approximate = line.startsWith("~");
    String[] sides = line.substring(approximate ? 1 : 0).split(" => ", 2);
    Deque<String> tokens = new ArrayDeque<>();
    TOKEN.matcher(sides[0]).results().forEach(token -> tokens.add(token.group()));
    Parsed parsed = parse(tokens, known);
    expression = parsed.expression();
    String text = sides.length > 1 ? sides[1] : parsed.plain();
    for (int atom = 0; atom < variables.size(); atom++) {
      Variable variable = variables.get(atom);
      String collation = variable.type().equals(Type.TEXT) ? " COLLATE \"default\"" : "";
      String stored = "a" + atom + ".c0" + collation;
      String own =
          variable.type().isStoredAsText() && collation.isEmpty()
              ? "CAST(" + stored + " AS " + new Column("", variable.type()).postgresName() + ")"
              : stored;
      text =
          text.replaceAll(
              "(?<![\\w'\\\\{])" + variable.name() + "\\b(?!'| zone)(?=([^']*'[^']*')*[^']*$)",
              "(" + own + ")");
    }
    plain = text;
  }

  static List<String> lines(String resource) {
    try (InputStream in = WrittenCall.class.getResourceAsStream(resource)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Every combination of its variables' values. */
  String from() {
    return perAtom(atom -> "v_" + variables.get(atom).name() + " a" + atom, ", ");
  }

  /** Numbers a combination, with two digits per variable. */
  String id() {
    return perAtom(atom -> "a" + atom + ".id * " + (int) Math.pow(100, atom), " + ");
  }

  String describe(int id) {
    return perAtom(
        atom ->
            variables.get(atom).name()
                + "="
                + variables.get(atom).values().get(id / (int) Math.pow(100, atom) % 100),
        " ");
  }

  /**
   * What the evaluator gives for some combinations. A float is shown with its sign, even if zero.
   */
  Map<Integer, String> inJava(Expr value, Set<Integer> ids) {
    Scalar<Integer> compiled =
        Evaluator.compile(
            value,
            field ->
                id -> {
                  int index = id / (int) Math.pow(100, field.atom()) % 100;
                  String text = variables.get(field.atom()).values().get(index);
                  return text == null ? null : Domain.of(field.type()).parse(text);
                });
    Map<Integer, String> values = new TreeMap<>();
    for (int id : ids) {
      try {
        Object result = compiled.of(id);
        if (result instanceof BigDecimal number) {
          values.put(id, number.toPlainString());
        } else if (result == null || result instanceof Double) {
          values.put(id, Objects.toString(result, null));
        } else {
          values.put(id, Domain.of(value.type()).print(result));
        }
      } catch (ConsortException failure) {
        values.put(id, ScalarSqlTest.FAILED + failure.getMessage());
      }
    }
    return values;
  }

  private String perAtom(IntFunction<String> text, String separator) {
    return IntStream.range(0, variables.size())
        .mapToObj(text)
        .collect(Collectors.joining(separator));
  }

  private Parsed parse(Deque<String> tokens, Map<String, Variable> known) {
    String token = tokens.remove();
    if (!token.equals("(")) {
      return new Parsed(leaf(token, known), token);
    }
    String name = tokens.remove();
    List<Parsed> arguments = new ArrayList<>();
    while (!tokens.element().equals(")")) {
      arguments.add(parse(tokens, known));
    }
    tokens.remove();
    List<Expr> values = arguments.stream().map(Parsed::expression).toList();
    List<String> texts = arguments.stream().map(Parsed::plain).toList();
    Expr call =
        name.equals("aggregate")
            ? aggregated(values)
            : name.matches("int[24]")
                ? Functions.narrowed(
                    values.get(0),
                    name.equals("int2") ? DeclaredType.SMALLINT : DeclaredType.INTEGER)
                : name.equals("places")
                    ? Functions.roundedTime(values.get(0), Integer.parseInt(texts.get(1)))
                    : name.equals("all_groups")
                        ? Functions.matchedGroups(values).get(1)
                        : name.equals("lines")
                            ? ArrayFunctions.lines(values)
                            : name.equals("keys")
                                ? JsonFunctions.keys(values.get(0))
                                : CASTS.containsKey(name)
                                    ? Functions.cast(values.get(0), CASTS.get(name))
                                    : Functions.call(
                                        Functions.names().contains(name)
                                            ? name
                                            : name.replace('_', ' '),
                                        values);
    return new Parsed(
        call,
        name.matches("\\W+|and|or|i?like")
            ? "(" + String.join(" " + name + " ", texts) + ")"
            : name + "(" + String.join(", ", texts) + ")");
  }

  /** An aggregate of a group that has one row, which shows what is computed around it. */
  private static Expr aggregated(List<Expr> values) {
    String name = (String) Literals.value(values.get(0));
    List<Expr> arguments = values.subList(1, values.size());
    return name.equals("sum")
        ? DerivedAggregates.of(
            AggregateFunction.SUM, arguments, false, (function, parts) -> parts.get(0))
        : DerivedAggregates.collecting(
            name,
            arguments,
            false,
            DerivedAggregates.ElementOrder.ASCENDING,
            (text, separator) -> text);
  }

  private Expr leaf(String token, Map<String, Variable> known) {
    Variable variable = known.get(token);
    if (variable != null) {
      if (!variables.contains(variable)) {
        variables.add(variable);
      }
      return new Expr.Field(variables.indexOf(variable), 0, variable.type());
    } else if (token.equals("null")) {
      return Expr.nullOf(Type.TEXT);
    }
    return token.startsWith("'")
        ? Expr.of(token.substring(1, token.length() - 1))
        : Functions.number(new BigDecimal(token));
  }
}
