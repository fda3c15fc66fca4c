package dev.consort.rules.syntax;

import dev.consort.algebra.errors.Place;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An argument, or a premise of a rule's body, before names and types are known. */
public sealed interface Expression {
  Place place();

  record Variable(String name, Place place) implements Expression {}

  record Wildcard(Place place) implements Expression {}

  /** A text, a truth value or null. */
  record Constant(@Nullable Object value, Place place) implements Expression {}

  /** A number as it is spelt, with its sign. */
  record Numeral(String text, Place place) implements Expression {}

  /** An atom or a function call: they look alike. */
  record Call(Name name, List<Argument> arguments, Place place) implements Expression {}

  /** An operator as it is spelt, {@code is null}, {@code is not null} and {@code in} among them. */
  record Operation(Name operator, List<Expression> operands, Place place) implements Expression {
    public boolean is(String spelling) {
      return operator.text().equals(spelling);
    }
  }

  /**
   * What stands between brackets, or in a body with {@code ;}: alternatives, each a list of
   * premises. After {@code in} there is one, which lists values.
   */
  record Group(List<List<Expression>> alternatives, Place place) implements Expression {
    public Stream<Expression> parts() {
      return alternatives.stream().flatMap(List::stream);
    }
  }

  /** An argument, with the column that it names if it does not go by position. */
  record Argument(@Nullable Name column, Expression value) {}

  /** The variables in it from left to right, with repeats. */
  default Stream<Variable> variables() {
    if (this instanceof Call call) {
      return call.arguments().stream().flatMap(argument -> argument.value().variables());
    }
    if (this instanceof Operation operation) {
      return operation.operands().stream().flatMap(Expression::variables);
    }
    if (this instanceof Group group) {
      return group.parts().flatMap(Expression::variables);
    }
    return this instanceof Variable variable ? Stream.of(variable) : Stream.empty();
  }
}
