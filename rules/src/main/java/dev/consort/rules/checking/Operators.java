package dev.consort.rules.checking;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.functions.Functions;
import java.util.List;
import java.util.Set;

/** What rules call the entries of the function table that they share with views. */
final class Operators {
  /** The functions that give a truth value, and so can stand where an atom can. */
  private static final Set<String> TESTS =
      Set.of("matches", "starts_with", "like", "ilike", "regexp_like", "between", "and", "or");

  private Operators() {}

  static boolean isTest(String name) {
    return TESTS.contains(name);
  }

  static boolean isFunction(String name) {
    return Functions.has(name);
  }

  static String didYouMean(String name) {
    return Spelling.didYouMean(name, Functions.names());
  }

  static boolean comparable(Type left, Type right) {
    return Functions.areKin(left, right);
  }

  static boolean isMoment(Type type) {
    return type.equals(Type.DATE) || type.equals(Type.TIMESTAMP);
  }

  /** Throws the function table's mismatch exception where the call has no meaning. */
  static Expr apply(String name, List<Expr> arguments) {
    Expr result = Functions.call(name.equals("!") ? "not" : name, arguments);
    // A call that leaves a variable as it is must not pass for the variable, which can be unknown.
    return result instanceof Expr.Field
        ? new Expr.Call(Function.COALESCE, List.of(result), result.type())
        : result;
  }
}
