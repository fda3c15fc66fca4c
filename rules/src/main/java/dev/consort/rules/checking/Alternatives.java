package dev.consort.rules.checking;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.rules.syntax.Expression;
import dev.consort.rules.syntax.Limits;
import dev.consort.rules.syntax.Name;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Writes a body with alternatives as the plain bodies that it stands for.
 *
 * <pre>
 * before   a(X), (b(X); c(X), d(X))      a(X), Y in (1, 2)
 * after    a(X), b(X)                    a(X), Y = 1
 *          a(X), c(X), d(X)              a(X), Y = 2
 * </pre>
 *
 * A list of constants that only tests a value stays as it is, however long.
 */
final class Alternatives {
  private Alternatives() {}

  /** None, if they are too many. */
  static List<List<Expression>> of(List<Expression> body, Place place, List<Problem> problems) {
    List<List<Expression>> bodies =
        few(
            product(body, Alternatives::inGroup).stream()
                .flatMap(each -> product(each, premise -> inList(premise, each)).stream()));
    if (bodies.size() <= Limits.ALTERNATIVES) {
      return bodies;
    }
    problems.add(
        Limits.exceeded("multiplied out, this body", Limits.ALTERNATIVES, "alternatives", place)
            .withHelp("put some of them in a relation of their own"));
    return List.of();
  }

  /** The values after {@code in}, if the premise lists some. */
  static Optional<List<Expression>> listed(Expression premise) {
    return premise instanceof Expression.Operation operation
            && operation.is("in")
            && operation.operands().get(1) instanceof Expression.Group list
            && list.alternatives().size() == 1
        ? Optional.of(list.alternatives().get(0))
        : Optional.empty();
  }

  private static List<List<Expression>> inGroup(Expression premise) {
    return premise instanceof Expression.Group group
        ? few(
            group.alternatives().stream()
                .flatMap(each -> product(each, Alternatives::inGroup).stream()))
        : List.of(List.of(premise));
  }

  private static List<List<Expression>> inList(Expression premise, List<Expression> body) {
    List<Expression> values = listed(premise).orElse(null);
    if (values == null) {
      return List.of(List.of(premise));
    }
    Expression element = ((Expression.Operation) premise).operands().get(0);
    boolean onlyTests =
        values.stream().flatMap(Expression::variables).findAny().isEmpty()
            && !(element instanceof Expression.Variable variable && !isBound(variable, body));
    Name equals = new Name("=", premise.place());
    return onlyTests
        ? List.of(List.of(premise))
        : few(
            values.stream()
                .map(
                    value ->
                        List.of(
                            new Expression.Operation(
                                equals, List.of(element, value), premise.place()))));
  }

  /** Whether it stands alone in a positive atom. If something else binds it, each `=` is a test. */
  private static boolean isBound(Expression.Variable variable, List<Expression> body) {
    return body.stream()
        .flatMap(
            premise ->
                premise instanceof Expression.Call atom && !Operators.isTest(atom.name().key())
                    ? atom.arguments().stream()
                    : Stream.empty())
        .anyMatch(
            argument ->
                argument.value() instanceof Expression.Variable other
                    && other.name().equals(variable.name()));
  }

  /** Each way to replace every premise by one of its choices. */
  private static List<List<Expression>> product(
      List<Expression> premises,
      java.util.function.Function<Expression, List<List<Expression>>> choices) {
    List<List<Expression>> bodies = List.of(List.of());
    for (Expression premise : premises) {
      List<List<Expression>> next = choices.apply(premise);
      bodies =
          few(
              bodies.stream()
                  .flatMap(
                      start ->
                          next.stream()
                              .map(end -> Stream.concat(start.stream(), end.stream()).toList())));
    }
    return bodies;
  }

  /** One more than the limit is enough to refuse them. */
  private static List<List<Expression>> few(Stream<List<Expression>> bodies) {
    return bodies.limit(Limits.ALTERNATIVES + 1).toList();
  }
}
