package dev.consort.sql.syntax;

import dev.consort.algebra.Type;
import dev.consort.sql.tree.Identifier;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** {@code CREATE TYPE name AS ENUM (…)}. */
public record EnumDefinition(Identifier target, List<String> labels) implements SqlStatement {
  /** Reads what follows {@code CREATE TYPE}. */
  static EnumDefinition read(Cursor cursor) {
    Identifier name = cursor.name("type", 2);
    if (!cursor.accept("as", "enum") || !cursor.peek().is("(")) {
      throw cursor.nearest().unsupported("a type that is not an enum");
    }
    Set<String> labels = new LinkedHashSet<>();
    for (Cursor list = new Cursor(cursor.take().inside()); list.hasMore(); ) {
      if (!labels.isEmpty() && !list.accept(",")) {
        throw list.nearest().error("expected `,` or `)`");
      } else if (list.peek().kind() != Token.Kind.STRING) {
        throw list.nearest().error("expected a label in single quotes");
      } else if (!labels.add(list.peek().text())) {
        throw list.peek().error("this label is there twice");
      }
      list.take();
    }
    cursor.requireEnd();
    return new EnumDefinition(name, List.copyOf(labels));
  }

  public Type type() {
    return Type.enumOf(target.toString(), labels);
  }
}
