package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.Literals;
import dev.consort.algebra.groups.WindowFunction;
import dev.consort.sql.rewrites.DerivedFunctions;
import dev.consort.sql.syntax.FunctionDefinition;
import dev.consort.sql.syntax.FunctionDefinition.FunctionParameter;
import dev.consort.sql.tree.FromItem.FunctionRows;
import dev.consort.sql.tree.Identifier;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.FunctionCall;
import dev.consort.sql.tree.WrittenType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Puts the bodies of the project's functions in place of one query's calls. */
public final class Inlining {
  /** A function that calls another twice doubles the work at each level. */
  private static final int MOST_CALLS = 10_000;

  private final VisibleRelations catalog;
  private final List<Identifier> open = new ArrayList<>();
  private int calls;

  Inlining(VisibleRelations catalog) {
    this.catalog = catalog;
  }

  public static boolean isBuiltIn(String name) {
    return Invocation.isAggregate(name)
        || FunctionRows.FUNCTIONS.contains(name)
        || DerivedFunctions.names().contains(name)
        || name.equals("row_to_json")
        || WindowFunction.named(name).isPresent()
        || Functions.has(name);
  }

  boolean defines(FunctionCall call) {
    return !isBuiltIn(call.name()) && !catalog.functions(call.name()).isEmpty();
  }

  Expr bind(FunctionCall call, Expressions expressions) {
    Environment environment = expressions.environment();
    FunctionDefinition function = chosen(call, environment);
    if (open.contains(function.target())) {
      throw environment.unsupported("a function that calls itself", call);
    } else if (++calls > MOST_CALLS) {
      String message =
          "the query makes more than " + MOST_CALLS + " calls of the project's functions";
      throw environment.problem(Category.LIMIT, message, call).exception();
    }
    List<Expr> arguments = arguments(call, function, expressions);
    open.add(function.target());
    try {
      return body(function, arguments, expressions);
    } catch (ConsortException failure) {
      String note = "`" + call.name() + "` is called here";
      throw new ConsortException(
          failure.problems().stream().map(it -> it.withNote(note, call.place())).toList());
    } finally {
      open.remove(function.target());
    }
  }

  private FunctionDefinition chosen(FunctionCall call, Environment environment) {
    int given = call.arguments().size();
    String message =
        "`%s` does not take %d argument%s".formatted(call.name(), given, given == 1 ? "" : "s");
    return catalog.functions(call.name()).stream()
        .filter(function -> function.takes(given))
        .findFirst()
        .orElseThrow(() -> environment.problem(Category.ARITY, message, call).exception());
  }

  private List<Expr> arguments(
      FunctionCall call, FunctionDefinition function, Expressions expressions) {
    Environment environment = expressions.environment();
    List<String> names = function.parameters().stream().map(FunctionParameter::name).toList();
    List<Optional<SqlExpression>> given = NamedArguments.inOrder(call, names, environment);
    List<Expr> values = new ArrayList<>();
    for (FunctionParameter parameter : function.parameters()) {
      SqlExpression node = given.get(values.size()).orElse(parameter.fallback());
      if (node == null) {
        String message = "this call needs the argument `" + parameter.name() + "`";
        throw environment.problem(Category.ARITY, message, call).exception();
      }
      // A subquery can read only what has one value in a group.
      Expr value =
          given.get(values.size()).isEmpty()
              ? expressions.inlined(node, FromScope.EMPTY)
              : function.body().hasSubquery() ? expressions.compared(node) : expressions.part(node);
      values.add(environment.at(node, () -> passed(value, parameter.type(), expressions)));
    }
    return values;
  }

  /** An argument is converted only as SQL converts unasked. A sum of ints counts as an int. */
  private static Expr passed(Expr value, WrittenType type, Expressions expressions) {
    Expr converted = converted(value, type, expressions);
    boolean isWhole = value.type().isDecimal() && value.type().scale() == 0;
    if (!Literals.isQuoted(value) && !(isWhole && converted.type().equals(Type.INT))) {
      Functions.coerce(value, converted.type());
    }
    return converted;
  }

  /** PostgreSQL ignores the length or precision of a parameter and of a result. */
  private static Expr converted(Expr value, WrittenType type, Expressions expressions) {
    String name =
        type.name().replaceFirst("(?<!float)\\(.*\\)", "").replaceFirst("^char(acter)?$", "text");
    return Casts.cast(value, new WrittenType(name, type.place()), expressions);
  }

  private static Expr body(
      FunctionDefinition function, List<Expr> arguments, Expressions expressions) {
    List<Named> names = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      names.add(new Named("$" + (i + 1), arguments.get(i)));
      names.add(new Named(function.parameters().get(i).name(), arguments.get(i)));
    }
    Identifier own = new Identifier(function.target().last(), function.target().place());
    List<Expr> needed = function.strict() ? arguments : List.of();
    Expr value =
        expressions.guarded(
            needed.stream().map(argument -> Functions.call("is not null", argument)).toList(),
            () -> expressions.inlined(function.body(), FromScope.ofTable(own, names)));
    return expressions
        .environment()
        .at(
            function.result(),
            () ->
                DerivedFunctions.strict(needed, converted(value, function.result(), expressions)));
  }
}
