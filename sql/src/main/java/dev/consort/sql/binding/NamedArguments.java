package dev.consort.sql.binding;

import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.errors.Spelling;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.FunctionCall;
import dev.consort.sql.tree.SqlExpression.NamedArgument;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Matches a call's arguments, some of them given by name, with a function's parameters. */
final class NamedArguments {
  private NamedArguments() {}

  /** For each parameter, the argument if there is one. */
  static List<Optional<SqlExpression>> inOrder(
      FunctionCall call, List<String> parameters, Environment environment) {
    if (call.arguments().size() > parameters.size()) {
      String message =
          "`%s` takes at most %d argument%s"
              .formatted(call.name(), parameters.size(), parameters.size() == 1 ? "" : "s");
      throw environment.problem(Category.ARITY, message, call).exception();
    }
    List<Optional<SqlExpression>> given =
        new ArrayList<>(Collections.nCopies(parameters.size(), Optional.empty()));
    for (int i = 0; i < call.arguments().size(); i++) {
      SqlExpression argument = call.arguments().get(i);
      if (argument instanceof NamedArgument named) {
        int position = position(named, parameters, environment);
        if (given.set(position, Optional.of(named.value())).isPresent()) {
          throw environment.invalid("the argument `" + named.name() + "` is given twice", named);
        }
      } else if (i > 0 && call.arguments().get(i - 1) instanceof NamedArgument) {
        throw environment.invalid("an argument after a named one needs a name too", argument);
      } else {
        given.set(i, Optional.of(argument));
      }
    }
    return given;
  }

  private static int position(
      NamedArgument named, List<String> parameters, Environment environment) {
    return IntStream.range(0, parameters.size())
        .filter(index -> parameters.get(index).equalsIgnoreCase(named.name()))
        .findFirst()
        .orElseThrow(
            () ->
                environment
                    .problem(Category.NAME, "unknown parameter `" + named.name() + "`", named)
                    .withHelp(Spelling.didYouMean(named.name(), parameters))
                    .exception());
  }
}
