package dev.consort.algebra;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;

/**
 * The arithmetic of a {@link Function#FORMULA}, as a text in postfix order. A point stands for the
 * next operand, so {@code a / b * c} is {@code "../.*"}.
 */
public final class DecimalFormula {
  public static final char OPERAND = '.';

  /** The operators that it may have, in the order of their symbols. */
  private static final List<Function> OPERATORS =
      List.of(Function.ADD, Function.SUBTRACT, Function.MULTIPLY, Function.DIVIDE);

  private static final String SYMBOLS = "+-*/";

  /** What an operator makes of the results of its two sides. */
  public interface Operation<T> {
    T apply(Function operator, T left, T right);
  }

  private DecimalFormula() {}

  public static boolean has(Function operator) {
    return OPERATORS.contains(operator);
  }

  public static char symbol(Function operator) {
    return SYMBOLS.charAt(OPERATORS.indexOf(operator));
  }

  /** A call's formula as plain operators, which give the same but for its last places. */
  public static Expr spelledOut(Expr.Call call) {
    return fold(
        call,
        call.arguments()::get,
        (operator, left, right) -> new Expr.Call(operator, List.of(left, right), call.type()));
  }

  /**
   * Works a call's formula out, from the inside.
   *
   * @param operand gives what stands for the call's argument of an index
   */
  public static <T> T fold(Expr.Call call, IntFunction<T> operand, Operation<T> operation) {
    Object text = Objects.requireNonNull(((Expr.Literal) call.arguments().get(0)).value());
    Deque<T> results = new ArrayDeque<>();
    int next = 1;
    for (char symbol : text.toString().toCharArray()) {
      if (symbol == OPERAND) {
        results.push(operand.apply(next++));
      } else {
        T right = results.pop();
        results.push(operation.apply(OPERATORS.get(SYMBOLS.indexOf(symbol)), results.pop(), right));
      }
    }
    return results.pop();
  }
}
