package dev.consort.wire.catalogs;

import dev.consort.algebra.Column;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.algebra.program.WrittenStatement;
import dev.consort.project.browsing.Definitions;
import dev.consort.project.catalog.Catalog;
import dev.consort.wire.statements.Lexeme;
import dev.consort.wire.statements.StatementLexer;
import dev.consort.wire.types.PgType;
import dev.consort.wire.types.WireType;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/**
 * What the catalogs say of a program. A source is a table, any other relation a view, and a peer a
 * schema.
 */
final class CatalogRows {
  private final Program program;
  private final Definitions definitions;
  private final DeclaredKeys keys;

  CatalogRows(Catalog catalog) {
    program = catalog.program();
    definitions = new Definitions(catalog);
    keys = new DeclaredKeys(catalog);
  }

  void insertInto(DuckDBConnection database) throws SQLException {
    try (DuckDBAppender types = database.createAppender("main", "outline_type")) {
      for (PgType type : PgType.values()) {
        types.beginRow().append(type.oid()).append(type.arrayOid()).append(type.shortName());
        types.append(type.sqlName()).append(type.length());
        types.append(String.valueOf(type.category())).endRow();
      }
    }
    try (DuckDBAppender relations = database.createAppender("main", "outline_relation");
        DuckDBAppender columns = database.createAppender("main", "outline_column")) {
      for (int number = 0; number < program.relations().size(); number++) {
        append(number, program.relations().get(number), relations, columns);
      }
    }
  }

  private void append(
      int number, Relation relation, DuckDBAppender relations, DuckDBAppender columns)
      throws SQLException {
    String peer = Relation.peerOf(relation.node());
    Map<String, String> comments = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    StringJoiner definition = new StringJoiner("\n");
    for (WrittenStatement statement : definitions.of(relation)) {
      if (statement.text().regionMatches(true, 0, "comment on", 0, "comment on".length())) {
        addComment(StatementLexer.statements(statement.text()).get(0), comments);
      } else if (statement.kind().compareTo(WrittenStatement.Kind.RULE) <= 0) {
        definition.add(
            relation.kind() == Relation.Kind.VIEW ? query(statement.text()) : statement.text());
      }
    }
    relations.beginRow().append(number).append(peer.isEmpty() ? "public" : peer);
    relations.append(relation.name().substring(peer.isEmpty() ? 0 : peer.length() + 1));
    relations.append(relation.kind() == Relation.Kind.SOURCE);
    relations.append(program.feed(relation) instanceof SourceFeed.Kept);
    relations.append(definition.toString()).append(comments.getOrDefault("", "")).endRow();
    for (int at = 0; at < relation.columns().size(); at++) {
      Column column = relation.columns().get(at);
      WireType type = WireType.of(column);
      columns.beginRow().append(number).append(at + 1).append(column.name());
      columns.append(type.oid()).append(type.modifier()).append(keys.isNotNull(relation, at));
      columns.append(comments.getOrDefault(column.name(), "")).endRow();
    }
  }

  /** What follows the {@code AS} of a {@code CREATE VIEW}. */
  private static String query(String view) {
    Lexeme as =
        StatementLexer.statements(view).get(0).stream()
            .filter(word -> word.is("as"))
            .findFirst()
            .orElseThrow();
    return view.substring(as.offset() + as.text().length()).strip();
  }

  /** By column, and the relation's own under the empty name. */
  private static void addComment(List<Lexeme> statement, Map<String, String> comments) {
    Lexeme text = statement.get(statement.size() - 1);
    comments.put(
        statement.get(2).is("column") ? statement.get(statement.size() - 3).text() : "",
        text.kind() == Lexeme.Kind.STRING ? text.text() : "");
  }
}
