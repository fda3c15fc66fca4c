package dev.consort.sql.binding;

import dev.consort.algebra.DeclaredType;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Magnitude;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.Literals;
import dev.consort.sql.rows.DeclaredTypes;
import dev.consort.sql.tree.Located;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives SQL's {@code smallint} and {@code integer} their ranges. Engines compute in 64 bits, so a
 * result that may leave its type is checked.
 *
 * <pre>
 * before   n * 1000                          n is an integer
 * after    narrow(n * 1000, 2147483647)
 * </pre>
 */
record IntegerWidths(Environment environment) {
  private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/", "%", "mod", "abs");

  /** PostgreSQL holds no longer text, array or span of days. */
  private static final long LONGEST = 1L << 30;

  private static final long FURTHEST_YEAR = 300_000;
  private static final long MOST_DAYS = 2 * 366 * FURTHEST_YEAR;

  /** The result of an operator or function, in the type that PostgreSQL gives it. */
  Expr ofCall(String name, List<Expr> operands, Expr result, Located node) {
    DeclaredTypes declared = environment.declared();
    if (name.equals("array") && result.type().element().equals(Type.INT)) {
      return declared.marked(result, declared.common(operands));
    } else if (!ARITHMETIC.contains(name)
        || !result.type().equals(Type.INT)
        || operands.stream().anyMatch(operand -> operand.type().isMoment())) {
      return result;
    }
    List<@Nullable DeclaredType> widths = new ArrayList<>();
    operands.stream()
        .filter(it -> !Literals.isUntyped(it))
        .forEach(it -> widths.add(declared.of(it)));
    if (widths.contains(null)) {
      // A folded constant would otherwise be taken for an integer.
      return declared.marked(result, null);
    }
    boolean isSmall = !widths.isEmpty() && widths.stream().allMatch(DeclaredType.SMALLINT::equals);
    boolean shrinks =
        name.matches("%|mod")
            || (name.equals("+") && operands.size() == 1)
            || (name.equals("/")
                && Literals.value(operands.get(1)) instanceof Long divisor
                && divisor != -1);
    DeclaredType width = isSmall ? DeclaredType.SMALLINT : DeclaredType.COMPUTED_INTEGER;
    return declared.marked(shrinks ? result : within(result, width, node), width);
  }

  /** A value that has been converted to ints, as a {@code smallint} or an {@code integer}. */
  Expr ofCast(Expr value, Expr converted, DeclaredType target, Located node) {
    DeclaredType own =
        value.type().element().equals(Type.INT) ? environment.declared().of(value) : null;
    if (target.equals(own)) {
      return environment.declared().marked(converted, own);
    } else if (target.equals(DeclaredType.SMALLINT)) {
      // Even where the value is known to fit, what is computed from it may not.
      environment.noteChange(MeaningChange.INTEGER, node);
      return environment.declared().marked(within(converted, target, node), target);
    }
    DeclaredType width = DeclaredType.COMPUTED_INTEGER;
    return environment
        .declared()
        .marked(own != null ? converted : within(converted, width, node), width);
  }

  private Expr within(Expr value, DeclaredType width, Located node) {
    DeclaredType range = width.equals(DeclaredType.SMALLINT) ? width : DeclaredType.INTEGER;
    if (!value.type().isArray()
        && Magnitude.of(bounded(value)).compareTo(BigDecimal.valueOf(range.largestInt())) <= 0) {
      return value;
    }
    Expr checked = Functions.narrowed(value, range);
    if (checked.canFail()) {
      environment.noteChange(MeaningChange.INTEGER, node);
    }
    return checked;
  }

  /** An expression of at least the same magnitude, which shows what is known of its parts. */
  private Expr bounded(Expr value) {
    if (value instanceof Expr.Literal
        || !(value.type().equals(Type.INT) || value.type().isDecimal())) {
      return value;
    }
    if (!(value instanceof Expr.Call call)) {
      return DeclaredType.SMALLINT.equals(environment.declared().of(value))
          ? upTo(Short.MAX_VALUE + 1)
          : value;
    }
    return switch (call.function()) {
      case LENGTH, OCTET_LENGTH, STRPOS, CARDINALITY, ARRAY_POSITION -> upTo(LONGEST);
      case ASCII -> upTo(Character.MAX_CODE_POINT);
      case DIFFERENCE -> upTo(MOST_DAYS);
      case DATE_PART -> call.arguments().get(1).type().isMoment() ? boundedPart(call) : call;
      default ->
          new Expr.Call(
              call.function(), call.arguments().stream().map(this::bounded).toList(), call.type());
    };
  }

  private static Expr boundedPart(Expr.Call part) {
    return switch (String.valueOf(Literals.value(part.arguments().get(0)))) {
      case "epoch", "microsecond" -> part;
      case "year", "isoyear", "decade", "century" -> upTo(FURTHEST_YEAR);
      default -> upTo(366);
    };
  }

  /** It is no literal, which as a divisor would be taken at its word. */
  private static Expr upTo(long bound) {
    return new Expr.Call(Function.COALESCE, List.of(Expr.of(bound)), Type.INT);
  }
}
