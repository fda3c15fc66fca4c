package dev.consort.sql.syntax;

import dev.consort.sql.grammar.PostgresQueryParser;
import dev.consort.sql.grammar.PostgresQueryParser.ParameterContext;
import dev.consort.sql.syntax.FunctionDefinition.FunctionParameter;
import dev.consort.sql.syntax.Token.Kind;
import dev.consort.sql.tree.Identifier;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.BracketedQuery;
import dev.consort.sql.tree.SqlExpression.NumberLiteral;
import dev.consort.sql.tree.SqlQuery;
import dev.consort.sql.tree.SqlQuery.QualifiedQuery;
import dev.consort.sql.tree.SqlQuery.SelectQuery;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads what follows {@code CREATE FUNCTION}. Its clauses may come in any order. */
final class FunctionReader {
  /** What a function promises to PostgreSQL's planner. Its body decides all that here. */
  private static final List<String> IGNORED =
      List.of(
          "immutable",
          "stable",
          "volatile",
          "leakproof",
          "not leakproof",
          "called on null input",
          "security invoker",
          "security definer",
          "parallel safe",
          "parallel restricted",
          "parallel unsafe");

  private static final String[] CLAUSES =
      ("language as return begin immutable stable volatile leakproof not called returns strict"
              + " security parallel cost rows set support transform window external")
          .split(" ", -1);

  private final Cursor cursor;
  private Token language = Token.EDGE;
  private boolean strict;

  /** Parsed last, so that another language is refused before its text is. */
  private @Nullable Supplier<SqlExpression> body;

  private FunctionReader(Cursor cursor) {
    this.cursor = cursor;
  }

  static FunctionDefinition read(Cursor cursor) {
    Token start = cursor.nearest();
    Identifier name = cursor.name("function", 2);
    if (!cursor.peek().is("(")) {
      throw cursor.nearest().error("expected the function's parameters in brackets");
    }
    Token parameters = cursor.take();
    for (Token mode : parameters.inside()) {
      if (mode.is("out", "inout", "variadic")) {
        throw mode.unsupported("a parameter that is " + mode.upperCase());
      }
    }
    List<Token> result = cursor.accept("returns") ? cursor.takeUntil(CLAUSES) : List.of();
    if (result.isEmpty()) {
      throw cursor.nearest().error("expected `RETURNS` and a type");
    }
    var clauses = new FunctionReader(cursor);
    while (cursor.hasMore()) {
      clauses.readClause();
    }
    Token language = clauses.language;
    if (!language.equals(Token.EDGE) && !language.text().equalsIgnoreCase("sql")) {
      throw language.unsupported("a function in the language `" + language.text() + "`");
    } else if (result.get(0).is("setof", "table")) {
      throw result.get(0).unsupported("a function that returns rows");
    } else if (clauses.body == null) {
      throw start.error("this function needs a body: `AS $$ SELECT … $$` or `RETURN …`");
    }
    return new FunctionDefinition(
        name,
        Parsing.parse(List.of(parameters), PostgresQueryParser::wholeParameters)
            .parameter()
            .stream()
            .map(FunctionReader::parameter)
            .toList(),
        TypeBuilder.type(Parsing.parse(result, PostgresQueryParser::wholeType).type()),
        clauses.strict,
        clauses.body.get());
  }

  private static FunctionParameter parameter(ParameterContext parameter) {
    return new FunctionParameter(
        parameter.name() == null ? "" : parameter.name().start.getText(),
        TypeBuilder.type(parameter.type()),
        parameter.expression() == null ? null : OperatorBuilder.expression(parameter.expression()));
  }

  private void readClause() {
    Token word = cursor.peek();
    if (cursor.accept("language")) {
      language = cursor.take();
    } else if (cursor.accept("strict") || cursor.accept("returns", "null", "on", "null", "input")) {
      strict = true;
    } else if (cursor.accept("cost")) {
      cursor.take();
    } else if (cursor.accept("as")) {
      Token text = cursor.nearest();
      if (cursor.take().kind() != Kind.STRING) {
        throw text.error("expected the function's body as a string");
      }
      body = () -> query(SqlFileReader.only(new Lexer(text), text.place()), text);
    } else if (cursor.accept("return") || cursor.accept("begin", "atomic", "return")) {
      List<Token> rest = cursor.takeUntil();
      if (rest.isEmpty()) {
        throw word.error("expected a value to return");
      }
      body =
          () ->
              OperatorBuilder.expression(
                  Parsing.parse(rest, PostgresQueryParser::wholeExpression).expression());
    } else if (cursor.accept("begin", "atomic")) {
      List<Token> rest = cursor.takeUntil();
      body = () -> query(rest, word);
    } else if (IGNORED.stream().noneMatch(words -> cursor.accept(words.split(" ", -1)))) {
      throw word.unsupported("`" + word.text() + "` in CREATE FUNCTION");
    }
  }

  private static SqlExpression query(List<Token> tokens, Token clause) {
    Token first = tokens.isEmpty() ? clause : tokens.get(0);
    if (!first.is("select", "with", "values", "table", "(")) {
      throw first.unsupported("a function that is not one query");
    }
    SqlQuery query = Parsing.query(tokens);
    SqlExpression one = new NumberLiteral("1", first.place());
    if (query instanceof SelectQuery select && select.isOneValue()) {
      return select.entries().get(0).value();
    }
    return new BracketedQuery(
        new QualifiedQuery(List.of(), query, List.of(), null, one), first.place());
  }
}
