package dev.consort.sql.syntax;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.WrittenStatement;
import dev.consort.sql.tree.SqlQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads the statements of a file: everything around their queries. */
public final class Statements {
  private final List<Token> tokens;
  private int position;

  private Statements(List<Token> tokens) {
    this.tokens = tokens;
  }

  /** The views that a file defines. What is wrong with the rest of it joins {@code problems}. */
  public static List<ViewDefinition> views(ProgramFile file, List<Problem> problems) {
    List<ViewDefinition> views = new ArrayList<>();
    List<Token> dropped = new ArrayList<>();
    for (List<Token> tokens : split(file, problems)) {
      try {
        Statements statement = new Statements(tokens);
        if (statement.accept("drop", "view") || statement.accept("drop", "materialized", "view")) {
          dropped.add(statement.droppedName());
        } else {
          ViewDefinition view = statement.view();
          dropped.removeIf(name -> name.text().equalsIgnoreCase(view.name()));
          views.add(view);
        }
      } catch (ConsortException failure) {
        problems.addAll(failure.problems());
      }
    }
    for (Token name : dropped) {
      problems.add(
          Problem.of(Category.UNSUPPORTED, "`" + name.text() + "` is dropped and not created again")
              .at(name.place())
              .withHelp("to drop a view, remove its definition"));
    }
    return views;
  }

  /** The views of a file that has no mistakes, as they were written. */
  public static List<WrittenStatement> asWritten(ProgramFile file) {
    List<WrittenStatement> views = new ArrayList<>();
    for (Lexer lexer = new Lexer(file); lexer.hasMore(); ) {
      StringBuilder text = new StringBuilder();
      List<Token> tokens = lexer.statement(text);
      if (Token.at(tokens, 0).is("create")) {
        ViewDefinition view = new Statements(tokens).view();
        views.add(
            new WrittenStatement(
                Relation.nodeOf(view.name()),
                WrittenStatement.Kind.DECLARATION,
                view.place(),
                text.toString().strip()));
      }
    }
    return views;
  }

  /** The one query that a text holds. */
  public static SqlQuery query(ProgramFile file) {
    List<Problem> problems = new ArrayList<>();
    List<List<Token>> statements = split(file, problems);
    if (!problems.isEmpty()) {
      throw new ConsortException(problems);
    }
    if (statements.isEmpty()) {
      throw Problem.of(Category.SYNTAX, "the query is empty").at(Place.of(file.path())).exception();
    }
    if (statements.size() > 1) {
      throw statements.get(1).get(0).error("only one query can be run at a time");
    }
    Token first = statements.get(0).get(0);
    if (!first.is("select", "with", "values", "table", "(")) {
      throw first.error("expected a query, such as SELECT: a query only reads");
    }
    return Parsing.query(statements.get(0));
  }

  private static List<List<Token>> split(ProgramFile file, List<Problem> problems) {
    List<List<Token>> statements = new ArrayList<>();
    try {
      for (Lexer lexer = new Lexer(file); lexer.hasMore(); ) {
        statements.add(lexer.statement());
      }
    } catch (ConsortException failure) {
      problems.addAll(failure.problems());
    }
    statements.removeIf(List::isEmpty);
    return statements;
  }

  private ViewDefinition view() {
    boolean create = accept("create");
    accept("or", "replace");
    accept("materialized");
    if (!create || !accept("view")) {
      throw notAView(create);
    }
    accept("if", "not", "exists");
    Token name = name();
    List<Token> columns = peek().is("(") ? columns(tokens.get(position++)) : List.of();
    if (peek().is("with", "using", "tablespace")) {
      throw peek().unsupported("an option on a view");
    }
    if (!accept("as") || position == tokens.size()) {
      throw nearest().error("expected `AS` and a query");
    }
    return new ViewDefinition(name, columns, tokens.subList(position, queryEnd()));
  }

  private ConsortException notAView(boolean create) {
    String words = (create ? "create " : "") + nearest().text();
    return Problem.of(Category.UNSUPPORTED, words.toUpperCase(Locale.ROOT) + " is not supported")
        .at(nearest().place())
        .withHelp(
            "a .sql file holds CREATE VIEW statements; to leave a file out of the program, list it"
                + " under `exclude` in consort.toml")
        .exception();
  }

  /** A view always has its rows, so {@code WITH [NO] DATA} says nothing. */
  private int queryEnd() {
    for (int end = Math.max(position + 1, tokens.size() - 4); end < tokens.size(); end++) {
      Token next = Token.at(tokens, end + 1);
      Token last = tokens.get(tokens.size() - 1);
      if (tokens.get(end).is("with") && next.is("no", "data") && last.is("data")) {
        return end;
      }
      if (tokens.get(end).is("check") && next.is("option")) {
        throw tokens.get(end).unsupported("WITH CHECK OPTION");
      }
    }
    return tokens.size();
  }

  private Token droppedName() {
    accept("if", "exists");
    Token name = name();
    position += peek().is("cascade", "restrict") ? 1 : 0;
    if (position < tokens.size()) {
      throw peek().error("expected `;`");
    }
    return name;
  }

  private Token name() {
    if (peek().text().equals("public") && Token.at(tokens, position + 1).is(".")) {
      position += 2;
    }
    Token name = peek();
    if (!name.isWordOrName() || name.is("as")) {
      throw nearest().error("expected the view's name");
    }
    position++;
    if (peek().is(".")) {
      throw Problem.of(
              Category.UNSUPPORTED, "a view cannot be put in the schema `" + name.text() + "`")
          .at(name.place())
          .withHelp("leave the schema out: `schema` in consort.toml places the whole project")
          .exception();
    }
    if (name.text().contains("#") || name.text().contains(".")) {
      throw name.error("a view's name cannot hold `#` or `.`");
    }
    return name;
  }

  private static List<Token> columns(Token group) {
    List<Token> inside = group.inside();
    List<Token> names = new ArrayList<>();
    for (int i = 0; i <= inside.size(); i += 2) {
      if (!Token.at(inside, i).isWordOrName() || !Token.at(inside, i + 1).is(",", "")) {
        throw (i < inside.size() ? inside.get(i) : group).error("expected a list of column names");
      }
      names.add(inside.get(i));
    }
    return names;
  }

  private boolean accept(String... words) {
    for (int i = 0; i < words.length; i++) {
      if (!Token.at(tokens, position + i).is(words[i])) {
        return false;
      }
    }
    position += words.length;
    return true;
  }

  private Token peek() {
    return Token.at(tokens, position);
  }

  private Token nearest() {
    return tokens.get(Math.min(position, tokens.size() - 1));
  }
}
