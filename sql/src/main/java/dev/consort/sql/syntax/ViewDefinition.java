package dev.consort.sql.syntax;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.sql.tree.FromItem.TableName;
import dev.consort.sql.tree.Identifier;
import dev.consort.sql.tree.SqlQuery;
import dev.consort.sql.tree.SqlQuery.QualifiedQuery;
import dev.consort.sql.tree.SqlQuery.WithQuery;
import java.util.List;

/** One {@code CREATE VIEW} statement. Its query is parsed on demand. */
public final class ViewDefinition implements SqlStatement {
  private final Identifier name;
  private final List<Identifier> columns;
  private final boolean recursive;
  private final List<Token> query;

  /** Reads what follows the word {@code VIEW}. */
  ViewDefinition(Cursor cursor, boolean recursive) {
    this.recursive = recursive;
    cursor.accept("if", "not", "exists");
    name = cursor.name("view", 2);
    if (name.last().contains("#") || name.last().contains(".")) {
      throw Problem.of(Category.SYNTAX, "a view's name cannot hold `#` or `.`")
          .at(name.place())
          .exception();
    }
    columns = cursor.peek().is("(") ? cursor.take().names() : List.of();
    if (cursor.peek().is("with", "using", "tablespace")) {
      throw cursor.peek().unsupported("an option on a view");
    }
    if (!cursor.accept("as") || !cursor.hasMore()) {
      throw cursor.nearest().error("expected `AS` and a query");
    }
    query = withoutOptions(cursor.takeUntil());
  }

  @Override
  public Identifier target() {
    return name;
  }

  /** Its name in the project, which has no schema. */
  public String name() {
    return name.last();
  }

  public Place place() {
    return name.place();
  }

  /** The names given to its first columns, if any. */
  public List<String> columns() {
    return columns.stream().map(Identifier::last).toList();
  }

  public SqlQuery parse() {
    SqlQuery written = Parsing.query(query);
    if (!recursive) {
      return written;
    }
    Identifier own = new Identifier(name(), place());
    List<WithQuery> with = List.of(new WithQuery(own, columns, written, true));
    return new QualifiedQuery(
        with, QueryBuilder.allOf(new TableName(own), place()), List.of(), null, null);
  }

  /** A view always has its rows, so {@code WITH [NO] DATA} says nothing. */
  private static List<Token> withoutOptions(List<Token> tokens) {
    Token last = tokens.get(tokens.size() - 1);
    for (int end = Math.max(1, tokens.size() - 4); end < tokens.size(); end++) {
      Token next = Token.at(tokens, end + 1);
      if (tokens.get(end).is("with") && next.is("no", "data") && last.is("data")) {
        return tokens.subList(0, end);
      }
      if (tokens.get(end).is("check") && next.is("option")) {
        throw tokens.get(end).unsupported("WITH CHECK OPTION");
      }
    }
    return tokens;
  }
}
