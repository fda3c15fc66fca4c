package dev.consort.rules.checking;

import dev.consort.algebra.Column;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.syntax.Expression;
import dev.consort.rules.syntax.Name;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Pairs an atom's arguments, by position and by name, with a relation's columns. */
final class AtomArguments {
  private AtomArguments() {}

  /**
   * One expression per column.
   *
   * @param partial whether an atom with named arguments may leave columns out, as wildcards
   */
  static Optional<List<Expression>> align(
      Expression.Call atom, Relation relation, boolean partial, List<Problem> problems) {
    if (relation.isProposition()) {
      return ofProposition(atom, relation, problems);
    }
    int before = problems.size();
    List<Column> columns = relation.columns();
    Expression absent = new Expression.Wildcard(atom.name().place());
    List<Expression> aligned = new ArrayList<>(Collections.nCopies(columns.size(), absent));
    boolean[] given = new boolean[columns.size()];
    boolean named = false;
    int position = 0;
    for (Expression.Argument argument : atom.arguments()) {
      Name name = argument.column();
      if (name == null && named) {
        problems.add(
            Problem.of(Problem.Category.ARITY, "an argument without a name follows one with a name")
                .at(argument.value().place())
                .withHelp("write `column: value`, or move it to the front"));
        continue;
      }
      named |= name != null;
      int column = name == null ? position++ : find(name, relation, problems);
      if (column < 0 || column >= columns.size()) {
        continue;
      }
      if (given[column] && name != null) {
        problems.add(
            Problem.of(Problem.Category.NAME, "the column `" + name + "` is given twice")
                .at(name.place()));
      }
      given[column] = true;
      aligned.set(column, argument.value());
    }
    if (problems.size() > before) {
      return Optional.empty();
    }
    if (!named && position != columns.size()) {
      problems.add(wrongCount(atom, relation, partial));
    } else if (!partial && atom.arguments().size() < columns.size()) {
      problems.add(incomplete(atom, relation, given));
    }
    return problems.size() > before ? Optional.empty() : Optional.of(aligned);
  }

  private static Optional<List<Expression>> ofProposition(
      Expression.Call atom, Relation relation, List<Problem> problems) {
    if (atom.arguments().isEmpty()) {
      return Optional.of(List.of(new Expression.Constant(true, atom.place())));
    }
    problems.add(
        Problem.of(Problem.Category.ARITY, "`" + relation.name() + "` has no columns")
            .at(atom.place())
            .withHelp("write `" + relation.name() + "()`"));
    return Optional.empty();
  }

  static int find(Name name, Relation relation, List<Problem> problems) {
    List<String> names = relation.columns().stream().map(Column::name).toList();
    int column = names.stream().map(Relation::nodeOf).toList().indexOf(name.key());
    if (column < 0) {
      String help = Spelling.didYouMean(name.text(), names);
      problems.add(
          Problem.of(
                  Problem.Category.NAME, "`" + relation.name() + "` has no column `" + name + "`")
              .at(name.place())
              .withHelp(help.isEmpty() ? "its columns are " + String.join(", ", names) : help));
    }
    return column;
  }

  private static Problem wrongCount(Expression.Call atom, Relation relation, boolean partial) {
    int wanted = relation.columns().size();
    int given = atom.arguments().size();
    String columns =
        relation.columns().stream().map(Column::name).collect(Collectors.joining(", "));
    return Problem.of(
            Problem.Category.ARITY,
            "`%s` has %d %s, but %d %s given"
                .formatted(
                    relation.name(),
                    wanted,
                    wanted == 1 ? "column" : "columns",
                    given,
                    given == 1 ? "argument is" : "arguments are"))
        .at(atom.place())
        .withNote("it is declared as " + relation.name() + "(" + columns + ")", relation.place())
        .withHelp(partial && given < wanted ? "write `_` for a column that does not matter" : "");
  }

  private static Problem incomplete(Expression.Call atom, Relation relation, boolean[] given) {
    String missing =
        IntStream.range(0, given.length)
            .filter(column -> !given[column])
            .mapToObj(column -> "`" + relation.columns().get(column).name() + "`")
            .collect(Collectors.joining(", "));
    return Problem.of(
            Problem.Category.ARITY,
            "a row of `" + relation.name() + "` needs a value for " + missing)
        .at(atom.place())
        .withHelp("write `null` where there is none");
  }
}
