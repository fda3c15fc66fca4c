package dev.consort.sql.syntax;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.sql.grammar.PostgresQueryParser;
import dev.consort.sql.grammar.PostgresQueryParser.JoinConditionContext;
import dev.consort.sql.grammar.PostgresQueryParser.JoinContext;
import dev.consort.sql.syntax.Token.Kind;
import dev.consort.sql.tree.SqlQuery;
import java.util.List;
import java.util.function.Function;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.BufferedTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Runs the generated parser up to the first mistake, and words that. */
final class Parsing {
  private Parsing() {}

  static SqlQuery query(List<Token> tokens) {
    return QueryBuilder.query(parse(tokens, PostgresQueryParser::wholeQuery).query());
  }

  static <T> T parse(List<Token> written, Function<PostgresQueryParser, T> rule) {
    List<ParserToken> tokens = ParserTokens.of(written);
    var stream = new BufferedTokenStream(new ListTokenSource(tokens));
    var parser = new PostgresQueryParser(stream);
    parser.setErrorHandler(new BailQuietly());
    parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
    try {
      return rule.apply(parser);
    } catch (ParseCancellationException stopped) {
      // The parser looks ahead only while some reading is left, so it stopped at the culprit.
      List<Token> read = tokens.stream().limit(stream.size()).map(ParserToken::written).toList();
      Token found = read.get(read.size() - 1);
      if (stopped.getCause() instanceof RecognitionException mistake
          && mistake.getCtx() instanceof JoinConditionContext condition
          && ParserToken.first(condition).equals(found)
          && !isName(tokens.get(read.size() - 1))) {
        Token join = ParserToken.written(((JoinContext) condition.getParent()).word);
        throw join.error("this join needs ON or USING");
      }
      throw unexpected(Token.at(read, read.size() - 2), found, isName(tokens.get(read.size() - 1)));
    }
  }

  private static boolean isName(ParserToken token) {
    return token.getType() == PostgresQueryParser.NAME;
  }

  private static ConsortException unexpected(Token previous, Token found, boolean isName) {
    if (found.is("create") || (previous.is("create") && found.kind() == Kind.WORD)) {
      return (found.is("create") ? found : previous).error("expected `;` before this statement");
    } else if (found.is("into")) {
      return found.unsupported("INTO");
    } else if (found.is("insert", "update", "delete", "merge") && previous.is("(", ")")) {
      return found.unsupported("changing rows with " + found.upperCase());
    } else if (found.kind() == Kind.STRING && previous.kind() == Kind.STRING) {
      return previous.error("expected `,` or `||` after this string");
    }
    String message =
        found.is("")
            ? "the query ends too early"
            : found.kind() == Kind.STRING
                ? "unexpected string"
                : "unexpected `" + found.text() + "`";
    String help = "";
    if (previous.is(",")) {
      help = "remove the comma before it, or put a name in double quotes";
    } else if (found.kind() == Kind.WORD
        && !isName
        && previous.is("select", "from", "join", "by")) {
      help = "if it is a name, put it in double quotes";
    }
    return Problem.of(Category.SYNTAX, message).at(found.place()).withHelp(help).exception();
  }

  private static final class BailQuietly extends BailErrorStrategy {
    @Override
    public void reportError(Parser parser, RecognitionException mistake) {
      // It is worded once the parser has stopped.
    }
  }
}
