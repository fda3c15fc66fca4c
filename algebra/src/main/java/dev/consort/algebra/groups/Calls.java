package dev.consort.algebra.groups;

import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import java.util.List;
import java.util.stream.Collectors;

/** The ways in which a call can be wrong. */
final class Calls {
  private Calls() {}

  static ConsortException mismatch(String function, List<Type> arguments) {
    String types = arguments.stream().map(Type::toString).collect(Collectors.joining(", "));
    return invalid("function " + function + "(" + types + ") does not exist");
  }

  static ConsortException invalid(String message) {
    return Problem.of(Problem.Category.TYPE, message).exception();
  }

  static ConsortException unsupported(String what) {
    return Problem.of(Problem.Category.UNSUPPORTED, what + " is not supported").exception();
  }
}
