package dev.consort.engine.scalars;

import dev.consort.algebra.Expr;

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
}
