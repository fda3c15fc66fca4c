package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.functions.ArrayFunctions;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.JsonFunctions;
import dev.consort.algebra.functions.Literals;
import dev.consort.algebra.functions.MismatchException;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.algebra.groups.WindowFunction;
import dev.consort.sql.rewrites.DerivedFunctions;
import dev.consort.sql.rewrites.Overlaps;
import dev.consort.sql.rows.BitOperators;
import dev.consort.sql.rows.DeclaredTypes;
import dev.consort.sql.rows.Subquery;
import dev.consort.sql.rows.ThreeValuedLogic;
import dev.consort.sql.tree.FromItem.FunctionRows;
import dev.consort.sql.tree.Identifier;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.ArrayOf;
import dev.consort.sql.tree.SqlExpression.BracketedQuery;
import dev.consort.sql.tree.SqlExpression.CaseOf;
import dev.consort.sql.tree.SqlExpression.CastTo;
import dev.consort.sql.tree.SqlExpression.Collated;
import dev.consort.sql.tree.SqlExpression.ColumnName;
import dev.consort.sql.tree.SqlExpression.ExistsQuery;
import dev.consort.sql.tree.SqlExpression.FunctionCall;
import dev.consort.sql.tree.SqlExpression.NamedArgument;
import dev.consort.sql.tree.SqlExpression.NumberLiteral;
import dev.consort.sql.tree.SqlExpression.OperatorCall;
import dev.consort.sql.tree.SqlExpression.PlainLiteral;
import dev.consort.sql.tree.SqlExpression.Quantified;
import dev.consort.sql.tree.SqlExpression.RowOf;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns each form of expression into a call of the algebra's function table. */
record ScalarCalls(Expressions expressions) {
  private static final int LONGEST_RUN = 100;
  private static final List<String> INTERVAL_PARTS =
      List.of("years", "months", "weeks", "days", "hours", "mins", "secs");
  private static final Set<String> ORDERING =
      Set.of("<", "<=", ">", ">=", "between", "greatest", "least");
  private static final Set<String> EQUATING =
      Set.of("=", "<>", "in", "is distinct from", "is not distinct from", "nullif");

  /** The functions that see the spaces at the end of a {@code char(n)}. */
  private static final Pattern PADDING =
      Pattern.compile(".*(like|similar to|~|~\\*|json.*)|concat.*|format|octet_length|array");

  private static final String WITHOUT_BRACKETS = "current_(user|role|schema)|session_user";

  Expr bind(SqlExpression node) {
    if (node instanceof ColumnName column) {
      return expressions.column(column.name());
    } else if (node instanceof NumberLiteral number) {
      return Casts.number(number.written());
    } else if (node instanceof PlainLiteral literal) {
      return literal(literal.value());
    } else if (node instanceof OperatorCall call) {
      return operator(call);
    } else if (node instanceof FunctionCall call) {
      return call.readsClock() ? ofClock(call) : function(call);
    } else if (node instanceof CastTo cast) {
      return cast(cast);
    } else if (node instanceof Collated collated) {
      return environment().declared().byCodePoint(expressions.part(collated.value()));
    } else if (node instanceof SqlExpression.ArrayOf array) {
      if (array.children().isEmpty()) {
        throw environment().invalid("an empty array needs a type, as in `ARRAY[]::text[]`", node);
      }
      return apply("array", array.children(), node);
    } else if (node instanceof CaseOf choice) {
      return choice(choice);
    } else if (node instanceof BracketedQuery query) {
      return new Comparisons(expressions).scalar(query);
    } else if (node instanceof ExistsQuery exists) {
      return expressions.subquery(exists.query(), Subquery::exists);
    } else if (node instanceof Quantified test) {
      return new Comparisons(expressions).quantified(test);
    } else if (node instanceof NamedArgument) {
      throw environment().invalid("this function takes no argument by name", node);
    }
    String what = node instanceof RowOf ? "a row as a value" : "a whole row as a value";
    throw environment().unsupported(what, node);
  }

  /** With one argument, {@code age} counts up to the start of today, and the others round. */
  private Expr ofClock(FunctionCall call) {
    if (call.arguments().isEmpty()) {
      return expressions.clock().bind(call.name());
    } else if (!call.name().equals("age")) {
      long places = expressions.wholeConstant(call.arguments().get(0));
      if (places < 0) {
        throw environment().invalid("a precision cannot be negative", call);
      }
      return Casts.roundedTime(
          expressions.clock().bind(call.name()), (int) Math.min(places, Integer.MAX_VALUE));
    }
    Expr earlier = expressions.part(call.arguments().get(0));
    Type type =
        earlier.type().equals(Type.TIMESTAMP)
            ? Type.TIMESTAMP
            : environment().catalog().types().timestamptz();
    return Functions.call(
        "age", Functions.cast(expressions.clock().bind("current_date"), type), earlier);
  }

  /** A cast of an array that is written out gives each element its type. */
  private Expr cast(CastTo cast) {
    String type = cast.type().name();
    Expr value;
    if (cast.value() instanceof ArrayOf array && type.endsWith("[]")) {
      List<SqlExpression> elements = ArrayElements.of(cast, environment());
      value = array.children().isEmpty() ? Expr.of("{}") : ArrayFunctions.of(parts(elements));
    } else {
      value = expressions.part(cast.value());
    }
    return environment().at(cast.type(), () -> Casts.cast(value, cast.type(), expressions));
  }

  /** What a name means if no column has it. */
  Expr withoutColumn(Identifier name) {
    if (SqlExpression.CLOCK_WORDS.contains(name.toString())) {
      return expressions.clock().bind(name.toString());
    }
    if (name.toString().matches(WITHOUT_BRACKETS)) {
      return Functions.call(name.toString());
    }
    return environment()
        .scope()
        .soleValue(name)
        .map(value -> expressions.referenced(value, name))
        .orElseThrow(() -> environment().scope().unknown(name, environment()));
  }

  private static Expr literal(@Nullable Object value) {
    return value == null
        ? Expr.nullOf(Type.TEXT)
        : value instanceof Boolean flag ? Expr.of(flag) : Expr.of(value.toString());
  }

  private Expr choice(CaseOf choice) {
    Function<SqlExpression, Expr> test = test(choice.subject());
    List<Expr> conditions = new ArrayList<>();
    List<Expr> results = new ArrayList<>();
    List<Expr> passed = new ArrayList<>();
    for (int i = 0; i < choice.whens().size(); i++) {
      SqlExpression when = choice.whens().get(i);
      SqlExpression then = choice.thens().get(i);
      Expr condition = expressions.guarded(passed, () -> test.apply(when));
      List<Expr> reached = Stream.concat(passed.stream(), Stream.of(condition)).toList();
      conditions.add(condition);
      results.add(expressions.guarded(reached, () -> expressions.part(then)));
      passed.add(ThreeValuedLogic.unless(condition));
    }
    results.add(expressions.guarded(passed, () -> expressions.part(choice.otherwise())));
    List<Expr> arguments =
        new ArrayList<>(new ZonedTimes(expressions).alike(Casts.adapted(results)));
    for (int i = 0; i < conditions.size(); i++) {
      arguments.add(2 * i, conditions.get(i));
    }
    return Functions.call("case", arguments);
  }

  /** How to bind each {@code WHEN} of a {@code CASE}. */
  private Function<SqlExpression, Expr> test(@Nullable SqlExpression subject) {
    if (subject == null) {
      return expressions::flag;
    }
    RowComparisons rows = new RowComparisons(expressions);
    List<Expr> members = rows.members(subject);
    return when -> environment().at(when, () -> rows.compare("=", members, when));
  }

  private Expr function(FunctionCall call) {
    String name = call.name();
    if (Invocation.isAggregate(call) || call.window() != null) {
      return expressions.aggregateOrWindow(call);
    }
    if (WindowFunction.named(name).isPresent()) {
      throw environment().invalid("`" + name + "` needs OVER", call);
    }
    if (FunctionRows.FUNCTIONS.contains(name) || FunctionRows.isColumnOfPairs(name)) {
      return expressions.multiplying(call);
    }
    if (environment().inlining().defines(call)) {
      return environment().inlining().bind(call, expressions);
    }
    Optional<Expr> row = RowsAsJson.argumentOf(call, expressions);
    if (row.isPresent()) {
      return JsonFunctions.of(row.get(), name.equals("to_jsonb") ? Type.JSONB : Type.JSON);
    } else if (name.equals("current_setting") && asksForZone(call)) {
      return Expr.of(environment().catalog().types().zone());
    } else if (name.equals("row_to_json")) {
      throw environment().invalid("`row_to_json` takes the name of a table in FROM", call);
    } else if (name.equals("array") && call.arguments().get(0) instanceof BracketedQuery query) {
      return new Comparisons(expressions).array(query);
    }
    requireKnown(name, call);
    if (name.matches("timezone|to_timestamp|make_timestamptz")) {
      return inProjectZone(call);
    } else if (name.equals("make_interval")) {
      return call(
          name,
          NamedArguments.inOrder(call, INTERVAL_PARTS, environment()).stream()
              .map(argument -> argument.map(expressions::part).orElse(Expr.of(0)))
              .toList());
    }
    // As a plain function, `position` takes the whole text first.
    return apply(name.equals("position") ? "strpos" : name, call.arguments(), call);
  }

  private boolean asksForZone(FunctionCall call) {
    return call.arguments().size() == 1
        && Literals.value(expressions.part(call.arguments().get(0))) instanceof String setting
        && setting.equalsIgnoreCase("timezone");
  }

  /** The functions that can make an instant, which takes the project's zone. */
  private Expr inProjectZone(FunctionCall call) {
    Type instants = environment().catalog().types().timestamptz();
    List<Expr> values = new ArrayList<>(parts(call.arguments()));
    if (call.name().equals("to_timestamp")) {
      Expr local = call(call.name(), values);
      if (values.size() > 1) {
        return Functions.cast(local, instants);
      }
      environment().noteChange(MeaningChange.TO_TIMESTAMP, call);
      return new Expr.Call(
          dev.consort.algebra.Function.AT_ZONE, List.of(local, Expr.of(Type.UTC)), instants);
    } else if (call.name().equals("make_timestamptz")) {
      return Functions.cast(call(call.name(), values), instants);
    } else if (values.size() == 2 && isInstantToPostgres(values.get(1))) {
      values.set(1, Functions.cast(values.get(1), instants));
    }
    Expr result = call(call.name(), values);
    return result.type().kind() == instants.kind() ? Functions.cast(result, instants) : result;
  }

  /** Where it has the choice, PostgreSQL reads a date or a quoted time as an instant. */
  private static boolean isInstantToPostgres(Expr value) {
    return value.type().equals(Type.DATE)
        || Literals.isQuoted(value)
        || (value instanceof Expr.Call call
            && call.function() == dev.consort.algebra.Function.DATE_TRUNC
            && call.arguments().get(1) instanceof Expr.Call inner
            && inner.function() == dev.consort.algebra.Function.CAST
            && inner.arguments().get(0).type().equals(Type.DATE));
  }

  /** Beside an array, {@code 'a'::text} is an element, where {@code 'a'} would be an array. */
  private List<Expr> pieces(List<SqlExpression> operands) {
    List<Expr> values = new ArrayList<>(parts(operands));
    boolean hasArray = values.stream().anyMatch(value -> value.type().isArray());
    for (int i = 0; hasArray && i < values.size(); i++) {
      if (operands.get(i) instanceof CastTo && Literals.isQuoted(values.get(i))) {
        values.set(i, Functions.call("coalesce", values.get(i)));
      }
    }
    return values;
  }

  /** A long chain goes in runs, as engines limit depth. Each starts with a text, for its types. */
  private static Expr concatenated(List<Expr> values) {
    BinaryOperator<Expr> concat = (left, right) -> Functions.call("||", left, right);
    List<Expr> runs = new ArrayList<>();
    for (int start = 0; start < values.size(); start += LONGEST_RUN) {
      Stream<Expr> run = values.stream().skip(start).limit(LONGEST_RUN);
      runs.add(
          start == 0 || !runs.get(0).type().equals(Type.TEXT)
              ? run.reduce(concat).orElseThrow()
              : run.reduce(Expr.of(""), concat));
    }
    return runs.stream().reduce(concat).orElseThrow();
  }

  private void requireKnown(String name, SqlExpression call) {
    if (Inlining.isBuiltIn(name)) {
      return;
    }
    try {
      Functions.call(name);
    } catch (MismatchException refusal) {
      if (refusal.problem().category() != Category.NAME) {
        throw refusal;
      }
    }
    Stream<String> aggregates =
        Stream.of(AggregateFunction.values()).map(AggregateFunction::sqlName);
    boolean operator = !name.matches(".*\\w.*");
    String what = "the " + (operator ? "operator" : "function") + " `" + name + "`";
    List<String> known =
        Stream.of(
                Functions.names().stream(), DerivedFunctions.names().stream().sorted(), aggregates)
            .flatMap(names -> names)
            .toList();
    throw environment()
        .problem(Category.UNSUPPORTED, what + " is not supported", call)
        .coded(operator ? Problem.Code.GENERAL : Problem.Code.UNKNOWN_FUNCTION)
        .withHelp(operator ? "" : Spelling.didYouMean(name, known))
        .exception();
  }

  private Expr operator(OperatorCall call) {
    String name = call.operator();
    List<SqlExpression> operands = call.children();
    if (operands.get(0) instanceof RowOf) {
      return new RowComparisons(expressions).bind(call);
    }
    if (BitOperators.isOne(name, operands.size())) {
      return BitOperators.apply(name, parts(operands), environment().declared());
    }
    return switch (name) {
      case "and", "or" -> connective(name, operands);
      case "||" -> concatenated(pieces(operands));
      case "between symmetric" -> {
        List<Expr> values = parts(operands);
        List<Expr> reversed = List.of(values.get(0), values.get(2), values.get(1));
        yield Functions.call("or", call("between", values), call("between", reversed));
      }
      case "overlaps" -> throw environment().invalid(Overlaps.FORM, call);
      case "is unknown", "is not unknown" ->
          Functions.call(name.replace("unknown", "null"), expressions.flag(operands.get(0)));
      default -> {
        requireKnown(name, call);
        yield apply(name, operands, call);
      }
    };
  }

  /** Each operand is evaluated only where those before it leave the answer open. */
  private Expr connective(String name, List<SqlExpression> operands) {
    List<Expr> conditions = new ArrayList<>();
    List<Expr> open = new ArrayList<>();
    for (SqlExpression operand : operands) {
      Expr condition = expressions.guarded(open, () -> expressions.flag(operand));
      conditions.add(condition);
      open.add(
          ThreeValuedLogic.unless(name.equals("or") ? condition : ThreeValuedLogic.not(condition)));
    }
    return Functions.call(name, conditions);
  }

  private Expr apply(String name, List<SqlExpression> operands, SqlExpression node) {
    List<Expr> values = parts(operands);
    return new IntegerWidths(environment()).ofCall(name, values, call(name, values), node);
  }

  private List<Expr> parts(List<SqlExpression> operands) {
    return operands.stream().map(expressions::part).toList();
  }

  Expr call(String name, List<Expr> values) {
    List<Expr> operands = operands(name, values);
    if (operands.stream().noneMatch(ZonedTimes::isOne)) {
      return adapting(name, operands);
    }
    var zoned = new ZonedTimes(expressions);
    boolean compares =
        (ORDERING.contains(name) || EQUATING.contains(name))
            && !name.matches("greatest|least|nullif");
    return compares
        ? adapting(name, zoned.keys(operands))
        : zoned.apply(name, operands).orElseGet(() -> adapting(name, operands));
  }

  /** The arguments as a function sees them, given their declared types. */
  List<Expr> operands(String name, List<Expr> values) {
    DeclaredTypes declared = environment().declared();
    if (ORDERING.contains(name)) {
      declared.requireOrder(values);
    }
    if ((ORDERING.contains(name) || EQUATING.contains(name))
        && values.stream().anyMatch(declared::isChar)) {
      return values.stream()
          .map(
              it ->
                  Literals.value(it) instanceof String text
                      ? Expr.of(text.replaceFirst(" +$", ""))
                      : it)
          .toList();
    }
    return PADDING.matcher(name).matches()
        ? values.stream().map(declared::padded).toList()
        : values;
  }

  /** A call in which quoted literals take the type of the other arguments, if they must. */
  static Expr adapting(String name, List<Expr> values) {
    try {
      return DerivedFunctions.apply(name, values);
    } catch (MismatchException mismatch) {
      if (mismatch.problem().category() == Category.UNSUPPORTED && name.equals("to_char")) {
        // A format such as '999' is no number.
        throw mismatch;
      }
      boolean wantsIntervals =
          name.matches("[-*/]|justify_.*")
              || ((ORDERING.contains(name) || EQUATING.contains(name))
                  && values.stream().anyMatch(it -> it.type().equals(Type.INTERVAL)));
      return DerivedFunctions.apply(
          name, Casts.adapted(wantsIntervals ? Casts.timesAsIntervals(values) : values));
    }
  }

  private Environment environment() {
    return expressions.environment();
  }
}
