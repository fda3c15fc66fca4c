package dev.consort.sql.syntax;

import static dev.consort.sql.syntax.ParserToken.first;
import static dev.consort.sql.syntax.ParserToken.written;

import dev.consort.sql.grammar.PostgresQueryParser.IntervalFieldContext;
import dev.consort.sql.grammar.PostgresQueryParser.IntervalFieldsContext;
import dev.consort.sql.grammar.PostgresQueryParser.ModifiersContext;
import dev.consort.sql.grammar.PostgresQueryParser.TypeContext;
import dev.consort.sql.grammar.PostgresQueryParser.TypeNameContext;
import dev.consort.sql.tree.WrittenType;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gives each written type one spelling. */
final class TypeBuilder {
  private TypeBuilder() {}

  static WrittenType type(TypeContext type) {
    String name =
        type.typeName() == null
            ? interval(type.intervalFields()) + modifiers(type.modifiers())
            : named(type.typeName()).name();
    return new WrittenType(type.dimension().isEmpty() ? name : name + "[]", first(type).place());
  }

  static WrittenType named(TypeNameContext type) {
    String name = first(type).text();
    if (type.label() != null) {
      name = (name.equals("pg_catalog") ? "" : name + ".") + type.label().getText();
    } else if (type.getChildCount() > 1
        && type.getChild(1).getText().matches("precision|varying")) {
      name += " " + type.getChild(1).getText();
    }
    String zone = type.zone != null && written(type.zone).is("with") ? " with time zone" : "";
    return new WrittenType(
        name.toLowerCase(Locale.ROOT) + modifiers(type.modifiers()) + zone, first(type).place());
  }

  static String interval(@Nullable IntervalFieldsContext fields) {
    return fields == null
        ? "interval"
        : fields.intervalField().stream()
            .map(IntervalFieldContext::getText)
            .collect(Collectors.joining(" to ", "interval ", modifiers(fields.modifiers())));
  }

  private static String modifiers(@Nullable ModifiersContext modifiers) {
    return modifiers == null ? "" : modifiers.getText();
  }
}
