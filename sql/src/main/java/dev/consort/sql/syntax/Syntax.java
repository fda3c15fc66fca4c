package dev.consort.sql.syntax;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.sql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlConformanceEnum;

/**
 * One query as Calcite parsed it, and the way back to the file. Calcite is given one token per
 * line, so the line of any node or error is the index of a token that knows its real place.
 */
public final class Syntax {
  /** The call that stands first in a select list for {@code DISTINCT ON}. */
  public static final String DISTINCT_ON = "distinct on";

  static final int MOST_TOKENS = 100_000;
  private static final SqlParser.Config CALCITE =
      SqlParser.config()
          .withConformance(SqlConformanceEnum.LENIENT)
          .withQuotedCasing(Casing.UNCHANGED)
          .withIdentifierMaxLength(1000);

  private final List<Token> tokens = new ArrayList<>();
  private final SqlNode root;

  Syntax(List<Token> query) {
    flatten(Respelling.respell(query));
    if (tokens.size() > MOST_TOKENS) {
      throw tooLong(tokens.get(0));
    }
    String text = tokens.stream().map(Syntax::spell).collect(Collectors.joining("\n"));
    try {
      root = SqlParser.create(text, CALCITE).parseQuery();
    } catch (SqlParseException failure) {
      if (failure.getCause() instanceof StackOverflowError overflow) {
        throw overflow;
      }
      throw unexpected(failure);
    }
    if (!root.isA(SqlKind.QUERY)) {
      throw tokens.get(0).error("expected a query, such as SELECT");
    }
  }

  static ConsortException tooLong(Token at) {
    String message = "the query has more than " + MOST_TOKENS + " tokens";
    return Problem.of(Category.LIMIT, message).at(at.place()).exception();
  }

  public SqlNode root() {
    return root;
  }

  /** A string's value, or a number as it was written, without its sign. */
  public String literal(SqlNode literal) {
    // Its position takes in any brackets around it.
    int line = literal.getParserPosition().getEndLineNum();
    while (token(line).is(")")) {
      line--;
    }
    return token(line).text();
  }

  /** The narrowest span that stands for a node: a whole name, an operator, or its first token. */
  public Place place(SqlNode node) {
    SqlParserPos position = node.getParserPosition();
    int line = position.getLineNum();
    if (node instanceof SqlCall call && isInfix(call)) {
      line = call.operand(0).getParserPosition().getEndLineNum() + 1;
      while (line < tokens.size() && token(line).is(")")) {
        line++;
      }
    }
    Place first = token(line).place();
    Place last = token(position.getEndLineNum()).place();
    if (node instanceof SqlIdentifier && first.line() == last.line()) {
      int length = last.column() + last.length() - first.column();
      return new Place(first.file(), first.line(), first.column(), length);
    }
    return first;
  }

  private static boolean isInfix(SqlCall call) {
    return call.getOperator().getSyntax() == SqlSyntax.BINARY
        || call.isA(Set.of(SqlKind.LIKE, SqlKind.BETWEEN, SqlKind.SIMILAR));
  }

  private Token token(int line) {
    return tokens.get(Math.max(0, Math.min(line, tokens.size()) - 1));
  }

  private void flatten(List<Token> nested) {
    for (Token token : nested) {
      tokens.add(token);
      if (token.kind() == Kind.GROUP) {
        flatten(token.inside());
        tokens.add(Token.of(Kind.SYMBOL, token.closer(), token.end()));
      }
    }
  }

  private static String spell(Token token) {
    return switch (token.kind()) {
      case NAME -> '"' + token.text().replace("\"", "\"\"") + '"';
      case STRING -> "''";
      default -> token.text();
    };
  }

  private ConsortException unexpected(SqlParseException failure) {
    SqlParserPos position = failure.getPos();
    int line = position == null ? 1 : position.getEndLineNum();
    Token token = token(line);
    Token previous = token(line - 1);
    String first = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    String message =
        first.contains("<EOF>")
            ? "the query ends too early"
            : token.kind() == Kind.STRING
                ? "unexpected string"
                : "unexpected `" + token.text() + "`";
    Problem problem = Problem.of(Category.SYNTAX, message).at(token.place());
    if (first.startsWith("Join expression")) {
      problem = problem.withHelp("to name a join, select from it in a subquery");
    } else if (previous.is(",")) {
      problem = problem.withHelp("remove the comma before it, or put a name in double quotes");
    } else if (token.kind() == Kind.KEYWORD
        && previous.is("select", "from", "join", "by")
        && !first.contains("<EOF>")) {
      problem = problem.withHelp("if it is a name, put it in double quotes");
    }
    return problem.exception();
  }
}
