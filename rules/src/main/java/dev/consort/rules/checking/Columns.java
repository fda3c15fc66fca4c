package dev.consort.rules.checking;

import dev.consort.algebra.Column;
import dev.consort.algebra.ExpressionText;
import dev.consort.algebra.Type;
import dev.consort.algebra.TypeNames;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.values.Zones;
import dev.consort.rules.syntax.Name;
import dev.consort.rules.syntax.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks the columns of a declaration, and the types that they name. */
public final class Columns {
  private Columns() {}

  /** None, if one of them is wrong. */
  static List<Column> of(
      Statement.Declaration declaration, TypeNames types, List<Problem> problems) {
    int before = problems.size();
    List<Column> columns = new ArrayList<>();
    Map<String, Name> seen = new HashMap<>();
    for (Statement.Column column : declaration.columns()) {
      Name name = column.name();
      Name taken = seen.putIfAbsent(name.key(), name);
      if (taken != null) {
        problems.add(Schema.twice("the column `" + name + "` is declared twice", name, taken));
      }
      Optional<Column> typed = typed(column, types);
      if (typed.isEmpty()) {
        problems.add(refusal(column.type(), types).at(column.type().place()));
      }
      // Nothing would hold the elements that a rule computes to a limit.
      boolean isUnlimited = declaration.feed() == null && column.type().key().endsWith("[]");
      typed.ifPresent(it -> columns.add(isUnlimited ? new Column(it.name(), it.type()) : it));
    }
    return problems.size() == before ? List.copyOf(columns) : List.of();
  }

  /** A column's type, with all that it takes from the project: a zone, or an enum's labels. */
  public static String written(Column column) {
    Type type = column.type().element();
    if (type.detail() == null) {
      return column.typeName();
    }
    String labels =
        type.labels().stream()
            .map(ExpressionText::literal)
            .collect(Collectors.joining(", ", " (", ")"));
    return type.kind().name().toLowerCase(Locale.ROOT)
        + " "
        + ExpressionText.literal(type.name())
        + (type.labels().isEmpty() ? "" : labels)
        + (column.type().isArray() ? "[]" : "");
  }

  private static Optional<Column> typed(Statement.Column column, TypeNames types) {
    String written = column.type().key();
    List<String> texts = column.texts();
    if (texts.isEmpty()) {
      return types.column(column.name().text(), written);
    }
    List<String> labels = texts.subList(1, texts.size());
    Type type =
        switch (written.replace("[]", "")) {
          case "enum" ->
              Set.copyOf(labels).size() < labels.size() ? null : Type.enumOf(texts.get(0), labels);
          case "foreign" -> labels.isEmpty() ? Type.foreign(texts.get(0)) : null;
          case "timestamptz" ->
              Zones.spelled(texts.get(0))
                  .filter(zone -> labels.isEmpty())
                  .map(Type::timestamptz)
                  .orElse(null);
          default -> null;
        };
    return Optional.ofNullable(type)
        .map(it -> new Column(column.name().text(), written.endsWith("[]") ? it.array() : it));
  }

  private static Problem refusal(Name type, TypeNames types) {
    String bare = type.key().replaceFirst("[(\\[].*", "");
    if (bare.equals("decimal") || bare.equals("numeric")) {
      return Problem.of(
              Problem.Category.TYPE,
              "a decimal needs a precision from 1 to %d, and a scale no greater"
                  .formatted(Type.MAX_PRECISION))
          .withHelp("`decimal(12,2)` has 12 digits, 2 of them after the point");
    } else if (bare.equals("enum")) {
      return Problem.of(Problem.Category.TYPE, "an enum needs a name, and labels that differ")
          .withHelp("write `enum \"mood\" (\"sad\", \"ok\")`");
    } else if (types.column("", bare).isPresent()) {
      String limit = bare.contains("char") ? "takes one length, from 1" : "takes no size";
      return Problem.of(Problem.Category.TYPE, "the type `" + bare + "` " + limit)
          .withHelp("write `" + bare + "`");
    }
    List<String> names =
        Stream.concat(TypeNames.BUILT_IN.stream(), types.defined().keySet().stream()).toList();
    return Problem.of(Problem.Category.TYPE, "unknown type `" + type + "`")
        .withHelp(
            Spelling.didYouMean(ours(bare), names, "the types are " + String.join(", ", names)));
  }

  /** Our name for a type of another Datalog or SQL. */
  private static String ours(String name) {
    return switch (name) {
      case "string", "str", "symbol" -> "text";
      case "number", "long" -> "int";
      case "double" -> "float";
      case "datetime" -> "timestamp";
      default -> name;
    };
  }
}
