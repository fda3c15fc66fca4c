package dev.consort.wire.execution;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Literals;
import dev.consort.sql.Question;
import dev.consort.wire.transactions.ScanPlan;
import dev.consort.wire.types.PgType;
import dev.consort.wire.types.WireType;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * Lets the compiler, which knows no parameters, compile a query before their values are known. Each
 * is written as a call on a text that no client can guess, and is found again in the result.
 */
final class Placeholders {
  private static final String MARK = UUID.randomUUID() + "$";
  private static final int NONE = -1;

  private Placeholders() {}

  /** Any function would do that the compiler leaves for the engine. */
  static String sql(int parameter, PgType type) {
    return "CAST(reverse('" + MARK + parameter + "') AS " + WireType.of(type).castName() + ")";
  }

  /** Makes a placeholder's text a field of {@link ScanPlan#PARAMETERS}. */
  static Expr toField(Expr part) {
    int parameter = parameterOf(part);
    return parameter == NONE ? part : new Expr.Field(ScanPlan.PARAMETERS, parameter, Type.TEXT);
  }

  /**
   * By parameter, the type in which a query first uses it. Those that it has folded away are left
   * out.
   *
   * @param isCast tells those whose placeholder is no text, and so has a cast of its own
   */
  static Map<Integer, Type> typesIn(Question question, IntPredicate isCast) {
    Map<Integer, Type> types = new HashMap<>();
    partsOf(question)
        .forEach(
            part -> {
              Expr inner = part;
              int casts = 0;
              for (; inner instanceof Expr.Call call && call.function() == Function.CAST; casts++) {
                inner = call.arguments().get(0);
              }
              int parameter = parameterOf(inner);
              if (parameter != NONE && casts <= (isCast.test(parameter) ? 2 : 1)) {
                types.putIfAbsent(parameter, part.type());
              }
            });
    return types;
  }

  static Stream<Expr> partsOf(Question question) {
    return question.nodes().stream()
        .flatMap(node -> node.input().stream())
        .flatMap(Term::expressions)
        .flatMap(Expr::parts);
  }

  private static int parameterOf(Expr part) {
    return part instanceof Expr.Call call
            && call.arguments().size() == 1
            && Literals.value(call.arguments().get(0)) instanceof String text
            && text.startsWith(MARK)
        ? Integer.parseInt(text.substring(MARK.length()))
        : NONE;
  }
}
