package dev.consort.sql.syntax;

import dev.consort.algebra.errors.Problem;
import dev.consort.sql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Turns into calls the operators that Calcite binds differently from PostgreSQL, or lacks.
 *
 * <pre>
 * a + b :: 'int'   a + "::"(b, 'int')     Calcite would cast the sum
 * a * b ^ 2        a * "^"(b, 2)          Calcite's is a looser exclusive or
 * a || b + 1       "||"(a, b + 1)         Calcite would concatenate first
 * </pre>
 */
final class Operators {
  /** Calcite takes quadratic time over a chain. */
  private static final int LONGEST_CHAIN = 1000;

  private static final String[] ARITHMETIC = {"+", "-", "*", "/", "%"};
  private static final String[] COMPARISONS = {"=", "<>", "!=", "<", "<=", ">", ">="};

  /** How far an operand extends. */
  private enum Reach {
    PRIMARY,
    SIGNED,
    SUM
  }

  private Operators() {}

  static List<Token> respell(List<Token> tokens) {
    requireShortChains(tokens);
    tokens = toCalls(tokens, symbol -> symbol.is("::"), Reach.PRIMARY);
    tokens = toCalls(tokens, symbol -> symbol.is("^"), Reach.SIGNED);
    tokens = toCalls(tokens, Operators::isOther, Reach.SUM);
    for (int i = 1; i < tokens.size(); i++) {
      if (tokens.get(i).is("from") && tokens.get(i - 1).is("distinct")) {
        Token after = Token.at(tokens, end(tokens, i + 1, Reach.SUM));
        if (after.is(COMPARISONS)) {
          throw after.error("put brackets around a comparison that follows IS DISTINCT FROM");
        }
      }
    }
    return tokens;
  }

  private static void requireShortChains(List<Token> tokens) {
    int length = 0;
    for (Token token : tokens) {
      if (token.is(",", "when", "select")) {
        length = 0;
      } else if (token.is("and", "or") || (token.kind() == Kind.SYMBOL && !token.is("."))) {
        length++;
      }
      if (length > LONGEST_CHAIN) {
        String message = "an expression may have at most " + LONGEST_CHAIN + " operators in a row";
        throw Problem.of(Problem.Category.LIMIT, message).at(token.place()).exception();
      }
    }
  }

  private static boolean isOther(Token token) {
    return token.kind() == Kind.SYMBOL
        && !token.is(ARITHMETIC)
        && !token.is(COMPARISONS)
        && !token.is(",", ".");
  }

  private static List<Token> toCalls(List<Token> tokens, Predicate<Token> chosen, Reach reach) {
    List<Token> done = new ArrayList<>();
    int next = 0;
    while (next < tokens.size()) {
      Token operator = tokens.get(next++);
      if (!chosen.test(operator)) {
        done.add(operator);
        continue;
      }
      List<Token> left = done.subList(start(done, done.size(), reach), done.size());
      List<Token> arguments = new ArrayList<>(left);
      boolean complete = !left.isEmpty();
      left.clear();
      // One call for a whole chain of concatenations keeps a long one shallow.
      do {
        int end = end(tokens, next, reach);
        if (!complete || end == next) {
          throw operator.error("`" + operator.text() + "` needs a value on each side");
        }
        arguments.add(operator.as(Kind.SYMBOL, ","));
        arguments.addAll(tokens.subList(next, end));
        next = end + 1;
      } while (operator.is("||") && Token.at(tokens, next - 1).is("||"));
      next--;
      done.add(operator.as(Kind.NAME, operator.text()));
      done.add(operator.holding(arguments));
    }
    return done;
  }

  /** Where the operand that ends just before {@code end} starts. */
  private static int start(List<Token> tokens, int end, Reach reach) {
    int start = end;
    while (isValue(Token.at(tokens, start - 1))) {
      Token last = tokens.get(--start);
      Token before = Token.at(tokens, start - 1);
      if (before.is(".", "over", "filter")) {
        start--;
      } else if (before.is("group")) {
        start -= 2;
      } else if (before.is("exists")) {
        start--;
        break;
      } else if (!(last.is("(") && before.kind() == Kind.NAME)) {
        break;
      }
    }
    if (start == end || reach == Reach.PRIMARY) {
      return start;
    }
    while (Token.at(tokens, start - 1).is("+", "-") && !isValue(Token.at(tokens, start - 2))) {
      start--;
    }
    return reach == Reach.SUM && Token.at(tokens, start - 1).is(ARITHMETIC)
        ? start(tokens, start - 1, reach)
        : start;
  }

  /** Where the operand that starts at {@code start} ends. */
  private static int end(List<Token> tokens, int start, Reach reach) {
    int end = start;
    while (Token.at(tokens, end).is("+", "-", "exists")) {
      end++;
    }
    if (!isValue(Token.at(tokens, end++))) {
      return start;
    }
    while (true) {
      Token next = Token.at(tokens, end);
      if (next.is("(") && tokens.get(end - 1).kind() == Kind.NAME) {
        end++;
      } else if (next.is(".", "over", "filter")) {
        end += 2;
      } else if (next.is("within")) {
        end += 3;
      } else {
        return reach == Reach.SUM && next.is(ARITHMETIC)
            ? end(tokens, end + 1, reach)
            : Math.min(end, tokens.size());
      }
    }
  }

  private static boolean isValue(Token token) {
    return token.kind() == Kind.KEYWORD
        ? token.is("null", "true", "false")
        : token.kind() != Kind.SYMBOL;
  }
}
