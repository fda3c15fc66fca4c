package dev.consort.engine.scalars;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Renders expressions for one engine. A field is {@code a{atom}.c{column}}, and a tally {@code
 * a{atom}.w}. What is rendered can be an operand of anything, without more parentheses.
 */
public interface Scalars {
  String render(Expr expression);

  /** A whole condition of a {@code WHERE} or an {@code ON}, in a form that engines can join on. */
  default String condition(Expr expression) {
    return render(expression);
  }

  /** A stored value in a form that sorts as its type's {@code Domain} says. */
  default String ordered(String value, Type type) {
    return value;
  }

  /** The value that {@link #ordered} was given, if its type {@link Type#hasExtremes}. */
  default String fromOrdered(String key, Type type) {
    return key;
  }

  /** The conjunction of conditions, of which there may be none. */
  default String all(List<Expr> conditions) {
    return conditions.isEmpty()
        ? "TRUE"
        : conditions.stream().map(this::condition).collect(Collectors.joining(" AND "));
  }
}
