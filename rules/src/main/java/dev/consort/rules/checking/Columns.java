package dev.consort.rules.checking;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.rules.syntax.Name;
import dev.consort.rules.syntax.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks the columns of a declaration, and the types that they name. */
final class Columns {
  private static final List<String> NAMES =
      List.of("text", "int", "float", "decimal", "bool", "date", "timestamp");

  private Columns() {}

  /** None, if one of them is wrong. */
  static List<Column> of(Statement.Declaration declaration, List<Problem> problems) {
    int before = problems.size();
    List<Column> columns = new ArrayList<>();
    Map<String, Name> seen = new HashMap<>();
    for (Statement.Column column : declaration.columns()) {
      Name name = column.name();
      Name taken = seen.putIfAbsent(name.key(), name);
      if (taken != null) {
        problems.add(Schema.twice("the column `" + name + "` is declared twice", name, taken));
      }
      type(column.type(), column.parameters(), problems)
          .ifPresent(type -> columns.add(new Column(name.text(), type)));
    }
    return problems.size() == before ? List.copyOf(columns) : List.of();
  }

  private static Optional<Type> type(Name name, List<String> parameters, List<Problem> problems) {
    Problem problem;
    if (!NAMES.contains(name.key())) {
      String help = Spelling.didYouMean(ours(name.key()), NAMES);
      problem =
          Problem.of(Problem.Category.TYPE, "unknown type `" + name + "`")
              .withHelp(help.isEmpty() ? "the types are " + String.join(", ", NAMES) : help);
    } else if (name.key().equals("decimal")) {
      int precision = parameters.size() == 2 ? number(parameters.get(0)) : 0;
      int scale = parameters.size() == 2 ? number(parameters.get(1)) : 0;
      if (precision >= 1 && precision <= Type.MAX_PRECISION && scale <= precision) {
        return Optional.of(Type.decimal(precision, scale));
      }
      problem =
          Problem.of(
                  Problem.Category.TYPE,
                  "a decimal needs a precision from 1 to %d, and a scale no greater"
                      .formatted(Type.MAX_PRECISION))
              .withHelp("`decimal(12,2)` has 12 digits, 2 of them after the point");
    } else if (parameters.isEmpty()) {
      return Optional.of(Type.parse(name.key()));
    } else {
      problem =
          Problem.of(Problem.Category.TYPE, "the type `" + name + "` takes no size")
              .withHelp("write `" + name.key() + "`");
    }
    problems.add(problem.at(name.place()));
    return Optional.empty();
  }

  private static int number(String digits) {
    return digits.length() > 9 ? Integer.MAX_VALUE : Integer.parseInt(digits);
  }

  /** Our name for a type of SQL or of another Datalog. */
  private static String ours(String name) {
    return switch (name) {
      case "string", "str", "symbol", "varchar", "char" -> "text";
      case "integer", "number", "bigint", "long" -> "int";
      case "double", "real" -> "float";
      case "numeric" -> "decimal";
      case "boolean" -> "bool";
      case "datetime", "timestamptz" -> "timestamp";
      default -> name;
    };
  }
}
