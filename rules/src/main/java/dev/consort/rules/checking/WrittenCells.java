package dev.consort.rules.checking;

import dev.consort.algebra.Expr;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.syntax.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks facts and patterns: atoms whose arguments are written out, not computed. */
public final class WrittenCells {
  private WrittenCells() {}

  /** One cell per column, or none if {@code problems} grew. */
  public static Optional<List<WrittenCell>> of(
      Expression.Call atom, Relation relation, boolean wildcards, List<Problem> problems) {
    int before = problems.size();
    List<Expression> arguments =
        AtomArguments.align(atom, relation, wildcards, problems).orElse(List.of());
    List<WrittenCell> cells = new ArrayList<>(arguments.size());
    for (int column = 0; column < arguments.size(); column++) {
      Expression argument = arguments.get(column);
      String unknown = unknownName(argument);
      if (unknown != null) {
        cells.add(new WrittenCell.Unknown(unknown));
      } else if (wildcards && argument instanceof Expression.Wildcard) {
        cells.add(new WrittenCell.Any());
      } else if (Constants.isConstant(argument)) {
        Expr.Literal written = Constants.read(argument, problems);
        Expr fitted =
            written == null
                ? null
                : Fitting.check(written, relation, column, argument.place(), problems);
        if (fitted instanceof Expr.Literal literal) {
          cells.add(new WrittenCell.Value(literal.value()));
        }
      } else {
        problems.add(notWritten(argument));
      }
    }
    return problems.size() == before ? Optional.of(cells) : Optional.empty();
  }

  static boolean isWritten(Expression argument) {
    return Constants.isConstant(argument) || unknownName(argument) != null;
  }

  private static @Nullable String unknownName(Expression argument) {
    return argument instanceof Expression.Call call && call.name().key().equals("unknown")
        ? Constants.soleText(call)
        : null;
  }

  private static Problem notWritten(Expression argument) {
    if (argument instanceof Expression.Variable word) {
      return Problem.of(Problem.Category.SYNTAX, "expected a value, found `" + word.name() + "`")
          .at(word.place())
          .withHelp("put text in double quotes; in a shell, put the whole fact in single quotes");
    }
    String found = argument instanceof Expression.Wildcard ? "`_`" : "an expression";
    return Problem.of(Problem.Category.SYNTAX, "expected a value, found " + found)
        .at(argument.place())
        .withHelp("write the value out, or `null` where there is none");
  }
}
