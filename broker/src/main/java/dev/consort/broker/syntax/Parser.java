package dev.consort.broker.syntax;

import dev.consort.broker.values.Builtin;
import dev.consort.broker.values.Comparison;
import dev.consort.broker.values.NumberOperator;
import dev.consort.broker.values.OutputMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Parses a query by recursive descent, from whole expressions down to the operands of operators.
 */
final class Parser {
  /** How deep an expression may nest. Planning and evaluation recurse, and must fit the stack. */
  static final int DEEPEST = 100;

  /** Operators of XQuery that the shared engine lacks, and that can follow an operand. */
  private static final List<String[]> OTHER_OPERATORS =
      Stream.of("is", "<<", ">>", "instance of", "treat as", "?")
          .map(operator -> operator.split(" ", -1))
          .toList();

  final Scanner in;
  final List<String> variables = new ArrayList<>(List.of(ParsedQuery.MESSAGE_VARIABLE));
  NameResolver names;

  final QueryConstants constants;
  private final PathParser paths = new PathParser(this);
  private int depth;

  Parser(Scanner in, NameResolver names) {
    this.in = in;
    this.names = names;
    this.constants = new QueryConstants(in);
  }

  ParsedQuery query() {
    Prolog prolog = new Prolog(this);
    QueryExpr body = expression();
    if (!in.atEnd()) {
      throw in.expected("the end of the query");
    }
    if (!names.loose() && body instanceof QueryExpr.Element element && isEnvelope(element)) {
      body = new QueryExpr.Envelope(element);
    }
    if (!prolog.variables.isEmpty()) {
      body = new QueryExpr.Flwr(List.copyOf(prolog.variables), List.of(), body);
    }
    check(body, 0, true, prolog.method);
    return new ParsedQuery(body, constants.all(), prolog.method);
  }

  private static boolean isEnvelope(QueryExpr.Element element) {
    return element.content().size() == 1
        && !(element.content().get(0) instanceof QueryExpr.Written)
        && element.attributes().stream()
            .flatMap(attribute -> attribute.children().stream())
            .allMatch(QueryExpr.Written.class::isInstance);
  }

  /** Checks the depth, and that maps and arrays, which no operator reads, go straight to output. */
  private void check(QueryExpr expr, int level, boolean isOutput, OutputMethod method) {
    checkDepth(level);
    boolean isContainer = expr instanceof QueryExpr.NewMap || expr instanceof QueryExpr.NewArray;
    if (isContainer && !(isOutput && method == OutputMethod.JSON)) {
      throw QueryException.unsupported(
          "a map or an array "
              + (isOutput ? "without output:method \"json\"" : "outside the result"));
    }
    List<QueryExpr> children = expr.children();
    for (int i = 0; i < children.size(); i++) {
      boolean passesOn =
          expr instanceof QueryExpr.Sequence
              || expr instanceof QueryExpr.NewArray
              || (expr instanceof QueryExpr.NewMap && i % 2 == 1)
              || ((expr instanceof QueryExpr.If || expr instanceof QueryExpr.ForEach) && i > 0)
              || (expr instanceof QueryExpr.Flwr && i == children.size() - 1);
      check(children.get(i), level + 1, isOutput && passesOn, method);
    }
  }

  QueryExpr expression() {
    List<QueryExpr> members = separated(",", this::single);
    return members.size() == 1 ? members.get(0) : new QueryExpr.Sequence(members);
  }

  /** What stands between an opening bracket, already read, and {@code close}. */
  QueryExpr until(String close) {
    QueryExpr inside = in.sees(close) ? new QueryExpr.Sequence(List.of()) : expression();
    in.expect(close);
    return inside;
  }

  QueryExpr single() {
    return nested(
        () -> {
          if (FlwrParser.starts(in)) {
            return new FlwrParser(this).parse();
          }
          return in.seesTokens("if", "(") ? conditional() : logic(false);
        });
  }

  QueryExpr nested(Supplier<QueryExpr> inner) {
    checkDepth(++depth);
    QueryExpr parsed = inner.get();
    depth--;
    return parsed;
  }

  void checkDepth(int levels) {
    if (levels > DEEPEST) {
      throw in.unsupported("nesting deeper than " + DEEPEST + " levels");
    }
  }

  List<QueryExpr> separated(String separator, Supplier<QueryExpr> member) {
    List<QueryExpr> members = new ArrayList<>();
    do {
      members.add(member.get());
    } while (in.acceptToken(separator));
    return List.copyOf(members);
  }

  private QueryExpr conditional() {
    in.expect("if");
    in.expect("(");
    QueryExpr condition = expression();
    in.expect(")");
    in.expect("then");
    QueryExpr whenTrue = single();
    in.expect("else");
    return new QueryExpr.If(condition, whenTrue, single());
  }

  private QueryExpr logic(boolean and) {
    List<QueryExpr> operands =
        and ? separated("and", this::comparison) : separated("or", () -> logic(true));
    return operands.size() == 1 ? operands.get(0) : new QueryExpr.Logic(and, operands);
  }

  private QueryExpr comparison() {
    QueryExpr left = concatenation();
    for (Comparison comparison : Comparison.values()) {
      for (boolean general : new boolean[] {true, false}) {
        if (in.acceptToken(comparison.spelling(general))) {
          return new QueryExpr.Compare(comparison, general, left, concatenation());
        }
      }
    }
    return left;
  }

  private QueryExpr concatenation() {
    List<QueryExpr> parts = separated("||", this::range);
    return parts.size() == 1 ? parts.get(0) : new QueryExpr.Call(Builtin.CONCAT, parts);
  }

  private QueryExpr range() {
    QueryExpr first = sum();
    return in.acceptToken("to") ? QueryExpr.Call.of(Builtin.RANGE, first, sum()) : first;
  }

  private QueryExpr sum() {
    return arithmetic(this::product, NumberOperator.ADD, NumberOperator.SUBTRACT);
  }

  private QueryExpr product() {
    return arithmetic(
        this::union,
        NumberOperator.MULTIPLY,
        NumberOperator.DIVIDE,
        NumberOperator.DIVIDE_WHOLE,
        NumberOperator.MODULO);
  }

  private QueryExpr arithmetic(Supplier<QueryExpr> operand, NumberOperator... operators) {
    QueryExpr left = operand.get();
    for (int i = 0; i < operators.length; ) {
      if (in.acceptToken(operators[i].toString())) {
        left = new QueryExpr.Calculate(operators[i], left, operand.get());
        i = 0;
      } else {
        i++;
      }
    }
    return left;
  }

  private QueryExpr union() {
    List<QueryExpr> operands = new ArrayList<>();
    do {
      operands.add(intersection());
    } while (in.acceptToken("union") || (!in.sees("||") && in.accept("|")));
    return operands.size() == 1 ? operands.get(0) : new QueryExpr.Union(List.copyOf(operands));
  }

  private QueryExpr intersection() {
    QueryExpr left = cast();
    while (in.seesTokens("intersect") || in.seesTokens("except")) {
      Builtin operator = in.qualifiedName().equals("except") ? Builtin.EXCEPT : Builtin.INTERSECT;
      left = QueryExpr.Call.of(operator, left, cast());
    }
    return left;
  }

  private QueryExpr cast() {
    QueryExpr input = signed();
    while (in.accept("=>")) {
      input = paths.arrow(input);
    }
    for (String keyword : List.of("cast", "castable")) {
      if (in.acceptToken(keyword)) {
        in.expect("as");
        String name = in.qualifiedName();
        Builtin type = names.function(name, 1);
        if (type == null || !type.isCast()) {
          throw in.unsupported("the type " + name);
        }
        input = new QueryExpr.Cast(input, type, in.accept("?"), keyword.equals("castable"));
      }
    }
    refuseOtherOperators();
    return input;
  }

  private QueryExpr signed() {
    if (in.accept("+")) {
      return QueryExpr.Call.of(
          Builtin.NEGATE, QueryExpr.Call.of(Builtin.NEGATE, nested(this::signed)));
    }
    if (in.accept("-")) {
      return constants.call(Builtin.NEGATE, List.of(nested(this::signed)));
    }
    QueryExpr input = paths.path();
    while (!in.sees("!=") && in.accept("!")) {
      input = new QueryExpr.ForEach(input, paths.path(), false);
    }
    return input;
  }

  private void refuseOtherOperators() {
    for (String[] operator : OTHER_OPERATORS) {
      if (in.seesTokens(operator)) {
        throw in.unsupported("the operator \"" + String.join(" ", operator) + "\"");
      }
    }
    if (in.sees("(")) {
      throw in.unsupported("a dynamic function call");
    }
  }
}
