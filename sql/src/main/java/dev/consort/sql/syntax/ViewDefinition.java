package dev.consort.sql.syntax;

import dev.consort.algebra.errors.Place;
import dev.consort.sql.tree.SqlQuery;
import java.util.List;

/** One {@code CREATE VIEW} statement. Its query is parsed on demand. */
public final class ViewDefinition {
  private final Token name;
  private final List<Token> columns;
  private final List<Token> query;

  ViewDefinition(Token name, List<Token> columns, List<Token> query) {
    this.name = name;
    this.columns = columns;
    this.query = query;
  }

  public String name() {
    return name.text();
  }

  public Place place() {
    return name.place();
  }

  /** The names given to its first columns, if any. */
  public List<String> columns() {
    return columns.stream().map(Token::text).toList();
  }

  public SqlQuery parse() {
    return Parsing.query(query);
  }
}
