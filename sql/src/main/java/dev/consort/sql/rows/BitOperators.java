package dev.consort.sql.rows;

import static dev.consort.algebra.functions.Functions.call;

import dev.consort.algebra.DeclaredType;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.Literals;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The operators on the bits of integers. The algebra has only {@code &}, and the others are sums
 * around that, which no operands can overflow.
 *
 * <pre>
 * before   a | b
 * after    a + (b - (a &amp; b))
 * </pre>
 */
public final class BitOperators {
  private static final Set<String> INFIX = Set.of("&", "|", "#", "<<", ">>");

  private BitOperators() {}

  public static boolean isOne(String operator, int operands) {
    return operands == 1 ? operator.equals("~") : INFIX.contains(operator);
  }

  /** The result has the type of the wider operand, or of the one that is shifted. */
  public static Expr apply(String operator, List<Expr> operands, DeclaredTypes declared) {
    if (operands.stream().anyMatch(it -> !it.type().equals(Type.INT) && !Literals.isUntyped(it))) {
      String types =
          operands.stream().map(it -> it.type().toString()).collect(Collectors.joining(" and "));
      throw Problem.of(Problem.Category.TYPE, "`" + operator + "` cannot be applied to " + types)
          .exception();
    }
    boolean shifts = operator.length() == 2;
    int width =
        operands.stream()
            .limit(shifts ? 1 : 2)
            .filter(it -> !Literals.isUntyped(it))
            .mapToInt(it -> widthOf(declared.of(it)))
            .max()
            .orElse(Integer.SIZE);
    Expr left = Functions.cast(operands.get(0), Type.INT);
    Expr right = Functions.cast(operands.get(operands.size() - 1), Type.INT);
    Expr result =
        switch (operator) {
          case "~" -> call("-", Expr.of(-1), left);
          case "&" -> and(left, right);
          case "|" -> call("+", left, without(right, left));
          case "#" -> call("+", without(left, right), without(right, left));
          default ->
              byCount(
                  right,
                  Math.max(width, Integer.SIZE),
                  count ->
                      operator.equals("<<") ? raised(left, count, width) : lowered(left, count));
        };
    return declared.marked(
        Functions.typed(result),
        width == Short.SIZE
            ? DeclaredType.SMALLINT
            : width == Integer.SIZE ? DeclaredType.COMPUTED_INTEGER : null);
  }

  private static int widthOf(@Nullable DeclaredType declared) {
    return declared == null
        ? Long.SIZE
        : declared.equals(DeclaredType.SMALLINT) ? Short.SIZE : Integer.SIZE;
  }

  private static Expr and(Expr left, Expr right) {
    return call("&", left, right);
  }

  private static Expr without(Expr value, Expr bits) {
    return call("-", value, and(value, bits));
  }

  /** PostgreSQL leaves a count past the width to the processor, which takes its lowest bits. */
  private static Expr byCount(Expr count, int width, IntFunction<Expr> shifted) {
    if (Literals.value(count) instanceof Long constant) {
      return shifted.apply(Math.floorMod(constant, width));
    }
    List<Expr> branches = new ArrayList<>();
    for (int each = 0; each < width; each++) {
      branches.add(call("=", and(count, Expr.of(width - 1L)), Expr.of(each)));
      branches.add(shifted.apply(each));
    }
    return call("case", branches);
  }

  /** The bits that leave the width are lost, and the one that reaches its top is the sign. */
  private static Expr raised(Expr value, int count, int width) {
    if (count == 0 || count >= width) {
      return and(value, Expr.of(count == 0 ? -1 : 0));
    }
    long sign = 1L << (width - 1 - count);
    Expr kept = call("*", and(value, Expr.of(sign - 1)), Expr.of(1L << count));
    Expr isNegative = call("/", and(value, Expr.of(sign)), Expr.of(sign));
    return call("+", kept, call("*", isNegative, Expr.of(-1L << (width - 1))));
  }

  /** A division that rounds down. No int holds 2 to the 63rd, so that shift takes two steps. */
  private static Expr lowered(Expr value, int count) {
    return count == Long.SIZE - 1
        ? lowered(lowered(value, count - 1), 1)
        : call("/", and(value, Expr.of(-1L << count)), Expr.of(1L << count));
  }
}
