package dev.consort.sql.syntax;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.WrittenStatement;
import dev.consort.sql.syntax.SqlStatement.CommentOn;
import dev.consort.sql.syntax.SqlStatement.DropOf;
import dev.consort.sql.syntax.SqlStatement.Subject;
import dev.consort.sql.syntax.Token.Kind;
import dev.consort.sql.tree.Identifier;
import dev.consort.sql.tree.SqlQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the statements of a file: everything around their queries. */
public final class SqlFileReader {
  private SqlFileReader() {}

  /** What a file defines and comments on. What is wrong with the rest joins {@code problems}. */
  public static List<SqlStatement> read(ProgramFile file, List<Problem> problems) {
    List<SqlStatement> statements = new ArrayList<>();
    List<DropOf> dropped = new ArrayList<>();
    for (List<Token> tokens : split(new Lexer(file), problems)) {
      try {
        SqlStatement statement = statement(new Cursor(tokens));
        if (statement instanceof DropOf drop) {
          dropped.add(drop);
        } else if (statement != null) {
          dropped.removeIf(drop -> creates(statement, drop));
          statements.add(statement);
        }
      } catch (ConsortException failure) {
        problems.addAll(failure.problems());
      }
    }
    for (DropOf drop : dropped) {
      String what = drop.subject() == Subject.FUNCTION ? "function" : "view";
      problems.add(
          Problem.of(
                  Category.UNSUPPORTED, "`" + drop.target() + "` is dropped and not created again")
              .at(drop.target().place())
              .withHelp("to drop a " + what + ", remove its definition"));
    }
    return statements;
  }

  private static boolean creates(SqlStatement statement, DropOf drop) {
    return statement.target().last().equalsIgnoreCase(drop.target().last())
        && (drop.subject() == Subject.FUNCTION
            ? statement instanceof FunctionDefinition
            : statement instanceof ViewDefinition);
  }

  /**
   * The tables, views, enums and functions of a file that has no mistakes, and its indexes and
   * comments on relations, as written.
   */
  public static List<WrittenStatement> asWritten(ProgramFile file) {
    List<WrittenStatement> written = new ArrayList<>();
    for (Lexer lexer = new Lexer(file); lexer.hasMore(); ) {
      StringBuilder text = new StringBuilder();
      List<Token> tokens = lexer.statement(text);
      SqlStatement statement = tokens.isEmpty() ? null : statement(new Cursor(tokens));
      Optional<Identifier> relation =
          statement instanceof CommentOn comment
              ? comment.relation()
              : statement instanceof ViewDefinition
                      || statement instanceof TableDefinition
                      || statement instanceof AddedPrimaryKey
                      || statement instanceof IndexDefinition
                  ? Optional.of(statement.target())
                  : Optional.empty();
      if (statement instanceof FunctionDefinition || statement instanceof EnumDefinition) {
        written.add(
            new WrittenStatement(
                "",
                WrittenStatement.Kind.DECLARATION,
                statement.target().place(),
                text.toString().strip()));
      }
      relation.ifPresent(
          name ->
              written.add(
                  new WrittenStatement(
                      Relation.nodeOf(name.last()),
                      WrittenStatement.Kind.DECLARATION,
                      name.place(),
                      text.toString().strip())));
    }
    return written;
  }

  /** The one query that a text holds. */
  public static SqlQuery query(ProgramFile file) {
    List<Token> tokens = only(new Lexer(file), Place.of(file.path()));
    if (!tokens.get(0).is("select", "with", "values", "table", "(")) {
      throw tokens.get(0).error("expected a query, such as SELECT: a query only reads");
    }
    return Parsing.query(tokens);
  }

  static List<Token> only(Lexer text, Place place) {
    List<Problem> problems = new ArrayList<>();
    List<List<Token>> statements = split(text, problems);
    if (!problems.isEmpty()) {
      throw new ConsortException(problems);
    } else if (statements.isEmpty()) {
      throw Problem.of(Category.SYNTAX, "the query is empty").at(place).exception();
    } else if (statements.size() > 1) {
      throw statements.get(1).get(0).error("only one query can be run at a time");
    }
    return statements.get(0);
  }

  private static List<List<Token>> split(Lexer lexer, List<Problem> problems) {
    List<List<Token>> statements = new ArrayList<>();
    try {
      while (lexer.hasMore()) {
        statements.add(lexer.statement());
      }
    } catch (ConsortException failure) {
      problems.addAll(failure.problems());
    }
    statements.removeIf(List::isEmpty);
    return statements;
  }

  /** Null for one that says nothing here: a project has no schemas of its own to create. */
  private static @Nullable SqlStatement statement(Cursor cursor) {
    if (cursor.accept("create", "schema")) {
      cursor.accept("if", "not", "exists");
      cursor.name("schema", 1);
      cursor.requireEnd();
      return null;
    } else if (cursor.accept("comment", "on")) {
      return comment(cursor);
    } else if (cursor.accept("drop", "view") || cursor.accept("drop", "materialized", "view")) {
      return drop(Subject.RELATION, cursor);
    } else if (cursor.accept("drop", "function")) {
      return drop(Subject.FUNCTION, cursor);
    } else if (cursor.accept("alter", "table")) {
      return AddedPrimaryKey.read(cursor);
    } else if (!cursor.accept("create")) {
      throw refused("", cursor);
    }
    Token kind = cursor.nearest();
    if (cursor.accept("index") || cursor.accept("unique", "index")) {
      return IndexDefinition.read(cursor, kind.is("unique"), kind.place());
    }
    cursor.accept("or", "replace");
    if (cursor.accept("function")) {
      return Nesting.limited(cursor.nearest().place(), () -> FunctionReader.read(cursor));
    } else if (cursor.accept("table")) {
      return TableReader.read(cursor);
    } else if (cursor.accept("type")) {
      return EnumDefinition.read(cursor);
    } else if (cursor.accept("recursive", "view")) {
      return new ViewDefinition(cursor, true);
    } else if (cursor.accept("view") || cursor.accept("materialized", "view")) {
      return new ViewDefinition(cursor, false);
    }
    throw refused(cursor.accept("unique") ? "CREATE UNIQUE " : "CREATE ", cursor);
  }

  private static CommentOn comment(Cursor cursor) {
    Subject subject;
    if (cursor.accept("view") || cursor.accept("materialized", "view") || cursor.accept("table")) {
      subject = Subject.RELATION;
    } else if (cursor.peek().is("column", "function")) {
      subject = Subject.valueOf(cursor.take().upperCase());
    } else {
      throw refused("COMMENT ON ", cursor);
    }
    Identifier target = target(subject, cursor);
    if (subject == Subject.COLUMN && target.isSimple()) {
      throw Problem.of(Category.SYNTAX, "expected `view.column`").at(target.place()).exception();
    } else if (!cursor.accept("is")
        || !(cursor.peek().kind() == Kind.STRING || cursor.peek().is("null"))) {
      throw cursor.nearest().error("expected `IS` and a string");
    }
    cursor.take();
    cursor.requireEnd();
    return new CommentOn(subject, target);
  }

  private static DropOf drop(Subject subject, Cursor cursor) {
    cursor.accept("if", "exists");
    Identifier target = target(subject, cursor);
    if (cursor.peek().is("cascade", "restrict")) {
      cursor.take();
    }
    cursor.requireEnd();
    return new DropOf(subject, target);
  }

  private static Identifier target(Subject subject, Cursor cursor) {
    Identifier name =
        switch (subject) {
          case RELATION -> cursor.name("view", 2);
          case COLUMN -> cursor.name("column", 3);
          case FUNCTION -> cursor.name("function", 2);
        };
    if (subject == Subject.FUNCTION && cursor.peek().is("(")) {
      cursor.take();
    }
    return name;
  }

  private static ConsortException refused(String before, Cursor cursor) {
    Token word = cursor.nearest();
    return Problem.of(Category.UNSUPPORTED, before + word.upperCase() + " is not supported")
        .at(word.place())
        .withHelp(
            "a .sql file holds tables, views, indexes, functions, enums and comments; to leave a file out of the program,"
                + " list it under `exclude` in consort.toml")
        .exception();
  }
}
