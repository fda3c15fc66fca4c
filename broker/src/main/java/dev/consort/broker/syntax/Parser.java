package dev.consort.broker.syntax;

import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.Builtin;
import dev.consort.broker.values.Comparison;
import dev.consort.broker.values.NumberOperator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Parses a query by recursive descent, from whole expressions down to the operands of operators.
 */
final class Parser {
  /** How deep an expression may nest. Planning and evaluation recurse, and must fit the stack. */
  static final int DEEPEST = 100;

  /** Operators of XQuery that the shared engine lacks, and that can follow an operand. */
  private static final List<String> OTHER_OPERATORS =
      List.of(
          "to",
          "intersect",
          "except",
          "is",
          "<<",
          ">>",
          "=>",
          "instance of",
          "treat as",
          "cast as",
          "castable as",
          "?");

  final Scanner in;
  final List<String> variables = new ArrayList<>(List.of(ParsedQuery.MESSAGE_VARIABLE));
  NameResolver names;

  private final List<Atomic> constants = new ArrayList<>();
  private final PathParser paths = new PathParser(this);
  private int depth;

  Parser(Scanner in, NameResolver names) {
    this.in = in;
    this.names = names;
  }

  ParsedQuery query() {
    names = Prolog.parse(in, names);
    QueryExpr body = expression();
    if (!in.atEnd()) {
      throw in.expected("the end of the query");
    }
    List<QueryExpr> level = List.of(body);
    for (int height = 0; !level.isEmpty(); height++) {
      checkDepth(height);
      level = level.stream().flatMap(expr -> expr.children().stream()).toList();
    }
    return new ParsedQuery(body, List.copyOf(constants));
  }

  QueryExpr constant(Atomic value) {
    if (value instanceof Atomic.Text && value.text().isEmpty()) {
      return new QueryExpr.Literal(value);
    }
    constants.add(value);
    return new QueryExpr.Constant(constants.size() - 1, value instanceof Atomic.Numeric);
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
    List<QueryExpr> parts = separated("||", this::sum);
    return parts.size() == 1 ? parts.get(0) : new QueryExpr.Call(Builtin.CONCAT, parts);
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
      operands.add(signed());
      refuseOtherOperators();
    } while (in.acceptToken("union") || (!in.sees("||") && in.accept("|")));
    return operands.size() == 1 ? operands.get(0) : new QueryExpr.Union(List.copyOf(operands));
  }

  private QueryExpr signed() {
    if (in.accept("+")) {
      return QueryExpr.Call.of(
          Builtin.NEGATE, QueryExpr.Call.of(Builtin.NEGATE, nested(this::signed)));
    }
    if (!in.accept("-")) {
      return paths.path();
    }
    QueryExpr operand = nested(this::signed);
    if (operand instanceof QueryExpr.Constant constant && constant.numeric()) {
      Atomic.Numeric number = (Atomic.Numeric) constants.get(constant.index());
      constants.set(constant.index(), NumberOperator.MULTIPLY.apply(number, Atomic.Exact.of(-1)));
      return constant;
    }
    return QueryExpr.Call.of(Builtin.NEGATE, operand);
  }

  private void refuseOtherOperators() {
    if (in.sees("!") && !in.sees("!=")) {
      throw in.unsupported("the operator \"!\"");
    }
    for (String operator : OTHER_OPERATORS) {
      if (in.sees(operator.substring(0, 1)) && in.seesTokens(operator.split(" ", -1))) {
        throw in.unsupported("the operator \"" + operator + "\"");
      }
    }
    if (in.sees("(")) {
      throw in.unsupported("a dynamic function call");
    }
  }
}
