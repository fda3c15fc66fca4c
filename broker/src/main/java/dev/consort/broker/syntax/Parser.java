package dev.consort.broker.syntax;

import dev.consort.broker.values.Arithmetic;
import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.Builtin;
import dev.consort.broker.values.Comparison;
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
  final List<String> variables = new ArrayList<>(List.of(Query.MESSAGE_VARIABLE));
  Names names;

  private final List<Atomic> constants = new ArrayList<>();
  private final PathParser paths = new PathParser(this);
  private int depth;

  Parser(Scanner in, Names names) {
    this.in = in;
    this.names = names;
  }

  Query query() {
    names = Prolog.parse(in, names);
    Expr body = expression();
    if (!in.atEnd()) {
      throw in.expected("the end of the query");
    }
    List<Expr> level = List.of(body);
    for (int height = 0; !level.isEmpty(); height++) {
      checkDepth(height);
      level = level.stream().flatMap(expr -> expr.children().stream()).toList();
    }
    return new Query(body, List.copyOf(constants));
  }

  Expr constant(Atomic value) {
    if (value instanceof Atomic.Text && value.text().isEmpty()) {
      return new Expr.Literal(value);
    }
    constants.add(value);
    return new Expr.Constant(constants.size() - 1, value instanceof Atomic.Numeric);
  }

  Expr expression() {
    List<Expr> members = separated(",", this::single);
    return members.size() == 1 ? members.get(0) : new Expr.Sequence(members);
  }

  /** What stands between an opening bracket, already read, and {@code close}. */
  Expr until(String close) {
    Expr inside = in.sees(close) ? new Expr.Sequence(List.of()) : expression();
    in.expect(close);
    return inside;
  }

  Expr single() {
    return nested(
        () -> {
          if (FlwrParser.starts(in)) {
            return new FlwrParser(this).parse();
          }
          return in.seesTokens("if", "(") ? conditional() : logic(false);
        });
  }

  Expr nested(Supplier<Expr> inner) {
    checkDepth(++depth);
    Expr parsed = inner.get();
    depth--;
    return parsed;
  }

  void checkDepth(int levels) {
    if (levels > DEEPEST) {
      throw in.unsupported("nesting deeper than " + DEEPEST + " levels");
    }
  }

  List<Expr> separated(String separator, Supplier<Expr> member) {
    List<Expr> members = new ArrayList<>();
    do {
      members.add(member.get());
    } while (in.acceptToken(separator));
    return List.copyOf(members);
  }

  private Expr conditional() {
    in.expect("if");
    in.expect("(");
    Expr condition = expression();
    in.expect(")");
    in.expect("then");
    Expr whenTrue = single();
    in.expect("else");
    return new Expr.If(condition, whenTrue, single());
  }

  private Expr logic(boolean and) {
    List<Expr> operands =
        and ? separated("and", this::comparison) : separated("or", () -> logic(true));
    return operands.size() == 1 ? operands.get(0) : new Expr.Logic(and, operands);
  }

  private Expr comparison() {
    Expr left = concatenation();
    for (Comparison comparison : Comparison.values()) {
      for (boolean general : new boolean[] {true, false}) {
        if (in.acceptToken(comparison.spelling(general))) {
          return new Expr.Compare(comparison, general, left, concatenation());
        }
      }
    }
    return left;
  }

  private Expr concatenation() {
    List<Expr> parts = separated("||", this::sum);
    return parts.size() == 1 ? parts.get(0) : new Expr.Call(Builtin.CONCAT, parts);
  }

  private Expr sum() {
    return arithmetic(this::product, Arithmetic.ADD, Arithmetic.SUBTRACT);
  }

  private Expr product() {
    return arithmetic(
        this::union,
        Arithmetic.MULTIPLY,
        Arithmetic.DIVIDE,
        Arithmetic.DIVIDE_WHOLE,
        Arithmetic.MODULO);
  }

  private Expr arithmetic(Supplier<Expr> operand, Arithmetic... operators) {
    Expr left = operand.get();
    for (int i = 0; i < operators.length; ) {
      if (in.acceptToken(operators[i].toString())) {
        left = new Expr.Calculate(operators[i], left, operand.get());
        i = 0;
      } else {
        i++;
      }
    }
    return left;
  }

  private Expr union() {
    List<Expr> operands = new ArrayList<>();
    do {
      operands.add(signed());
      refuseOtherOperators();
    } while (in.acceptToken("union") || (!in.sees("||") && in.accept("|")));
    return operands.size() == 1 ? operands.get(0) : new Expr.Union(List.copyOf(operands));
  }

  private Expr signed() {
    if (in.accept("+")) {
      return Expr.Call.of(Builtin.NEGATE, Expr.Call.of(Builtin.NEGATE, nested(this::signed)));
    }
    if (!in.accept("-")) {
      return paths.path();
    }
    Expr operand = nested(this::signed);
    if (operand instanceof Expr.Constant constant && constant.numeric()) {
      Atomic.Numeric number = (Atomic.Numeric) constants.get(constant.index());
      constants.set(constant.index(), Arithmetic.MULTIPLY.apply(number, Atomic.Exact.of(-1)));
      return constant;
    }
    return Expr.Call.of(Builtin.NEGATE, operand);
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
