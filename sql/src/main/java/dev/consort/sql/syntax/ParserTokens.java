package dev.consort.sql.syntax;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.sql.grammar.PostgresQueryParser;
import dev.consort.sql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.Vocabulary;

/** Lays a statement's tokens out for the parser, each with its type in the grammar. */
final class ParserTokens {
  /** Later stages go down a chain of operators by recursion. */
  private static final int LONGEST_CHAIN = 1000;

  private static final Map<String, Integer> LITERALS = literals(PostgresQueryParser.VOCABULARY);

  private final List<ParserToken> laidOut = new ArrayList<>();

  private ParserTokens() {}

  /** The tokens, and then the end of the input in the place of the last. */
  static List<ParserToken> of(List<Token> statement) {
    ParserTokens tokens = new ParserTokens();
    tokens.addAll(statement, false);
    List<ParserToken> all = tokens.laidOut;
    if (all.size() > Lexer.MOST_TOKENS) {
      throw Lexer.tooLong(statement.get(0));
    }
    Token end = ParserToken.written(all.get(all.size() - 1)).as(Kind.SYMBOL, "");
    all.add(new ParserToken(PostgresQueryParser.EOF, end));
    return all;
  }

  private void addAll(List<Token> tokens, boolean ofPosition) {
    requireShortChains(tokens);
    Token previous = Token.EDGE;
    for (Token token : tokens) {
      boolean separates = ofPosition && token.is("in") && !previous.is(".");
      laidOut.add(
          new ParserToken(separates ? PostgresQueryParser.POSITION_IN : type(token), token));
      if (token.kind() == Kind.GROUP) {
        addAll(token.inside(), previous.is("position") && !holdsQuery(token));
        Token closer = Token.of(Kind.SYMBOL, token.closer(), token.end());
        laidOut.add(new ParserToken(type(closer), closer));
      }
      previous = token;
    }
  }

  private static int type(Token token) {
    return switch (token.kind()) {
      case NAME -> PostgresQueryParser.NAME;
      case STRING -> PostgresQueryParser.STRING;
      case NUMBER -> PostgresQueryParser.NUMBER;
      case WORD -> LITERALS.getOrDefault(token.text(), PostgresQueryParser.NAME);
      case SYMBOL, GROUP ->
          holdsQuery(token)
              ? PostgresQueryParser.QUERY_OPEN
              : LITERALS.getOrDefault(token.text(), PostgresQueryParser.OPERATOR);
    };
  }

  /** Tells {@code ((SELECT 1) UNION …)} from {@code ((SELECT 1) + 2)}, however long the first. */
  private static boolean holdsQuery(Token token) {
    if (!token.is("(")) {
      return false;
    }
    Token first = Token.at(token.inside(), 0);
    Token second = Token.at(token.inside(), 1);
    return first.is("select", "with", "table")
        || (first.is("values") && second.is("("))
        || (second.is(
                "", "union", "intersect", "except", "order", "limit", "offset", "fetch", "for")
            && holdsQuery(first));
  }

  private static void requireShortChains(List<Token> tokens) {
    int length = 0;
    for (Token token : tokens) {
      if (token.is(",", "when", "select")) {
        length = 0;
      } else if (token.is("and", "or") || (token.kind() == Kind.SYMBOL && !token.is("."))) {
        length++;
      }
      if (length > LONGEST_CHAIN) {
        String message = "an expression may have at most " + LONGEST_CHAIN + " operators in a row";
        throw Problem.of(Category.LIMIT, message).at(token.place()).exception();
      }
    }
  }

  private static Map<String, Integer> literals(Vocabulary vocabulary) {
    Map<String, Integer> types = new HashMap<>();
    for (int type = 1; type <= vocabulary.getMaxTokenType(); type++) {
      String quoted = vocabulary.getLiteralName(type);
      if (quoted != null) {
        types.put(quoted.substring(1, quoted.length() - 1), type);
      }
    }
    return types;
  }
}
