package dev.consort.sql.syntax;

import dev.consort.sql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Tells keywords from names. Every name is later quoted, so Calcite's hundreds of reserved words
 * ({@code date}, {@code year}, {@code value}) remain the plain names that they are in PostgreSQL.
 */
final class Keywords {
  private static final Set<String> RESERVED =
      words(
          """
          all and any as asc asymmetric between both cross desc distinct else except false fetch
          for from full having ilike in inner intersect is isnull join lateral leading left like
          limit natural not notnull null offset on only or outer placing right select similar some
          symmetric table then trailing true union using when where window with collate""");
  private static final Set<String> FRAME =
      words("rows range unbounded preceding following current row exclude no others ties group");

  private Keywords() {}

  private static Set<String> words(String text) {
    return Set.of(text.split("\\s+", -1));
  }

  /** Makes each word of one bracket level a keyword or a name. */
  static List<Token> classify(List<Token> tokens) {
    List<Token> done = new ArrayList<>();
    int frame = frameStart(tokens);
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (token.kind() == Kind.WORD) {
        boolean label = Token.at(done, i - 1).is(".", "as") || Token.at(tokens, i + 1).is(".");
        boolean keyword =
            !label
                && ((i >= frame && FRAME.contains(token.text()))
                    || isKeyword(token, done, Token.at(tokens, i + 1)));
        token = token.as(keyword ? Kind.KEYWORD : Kind.NAME, token.text());
      }
      done.add(token);
    }
    return done;
  }

  private static boolean isKeyword(Token word, List<Token> before, Token next) {
    Token previous = Token.at(before, before.size() - 1);
    Token second = Token.at(before, before.size() - 2);
    refuseUnsupported(word, previous, next);
    return switch (word.text()) {
      case "left", "right" -> !next.is("(");
      case "order", "partition" -> next.is("by");
      case "group" -> next.is("by") || previous.is("within");
      case "by" -> previous.is("order", "group", "partition");
      case "nulls" -> next.is("first", "last");
      case "first", "last", "next" -> previous.is("nulls", "fetch");
      case "row", "rows" ->
          next.is("only", "with", "(") || (previous.kind() == Kind.NUMBER && second.is("offset"));
      case "over" -> previous.is("(") && (next.is("(") || isName(next));
      case "filter" -> previous.is("(") && next.is("(");
      case "within" -> next.is("group");
      case "rollup", "cube", "exists", "values" -> next.is("(");
      case "grouping" -> next.is("sets");
      case "sets" -> previous.is("grouping");
      case "recursive" -> previous.is("with") && !next.is("as");
      case "unknown" -> previous.is("is") || (previous.is("not") && second.is("is"));
      case "escape" -> next.kind() == Kind.STRING;
      case "to" -> previous.is("similar");
      default -> RESERVED.contains(word.text());
    };
  }

  private static boolean isName(Token token) {
    return token.kind() == Kind.NAME
        || (token.kind() == Kind.WORD && !RESERVED.contains(token.text()));
  }

  private static void refuseUnsupported(Token word, Token previous, Token next) {
    if (word.is("create") && next.is("view", "or", "materialized")) {
      throw word.error("expected `;` before this statement");
    }
    if (word.is("tablesample", "into", "overlaps")) {
      throw word.unsupported(word.text().toUpperCase(Locale.ROOT));
    }
    if (word.is("array") && next.is("(", "[")) {
      throw word.unsupported("ARRAY");
    }
    if (word.is("at") && next.is("time")) {
      throw word.unsupported("AT TIME ZONE");
    }
    if (word.is("for") && next.is("update", "share", "no", "key")) {
      throw word.unsupported("locking rows with FOR");
    }
    if (previous.is("with") && word.is("ties", "ordinality") && !next.is("as", "(")) {
      throw word.unsupported("WITH " + word.text().toUpperCase(Locale.ROOT));
    }
    if (word.is("insert", "update", "delete", "merge") && previous.is("", "(") && isWrite(next)) {
      throw word.unsupported("changing rows with " + word.text().toUpperCase(Locale.ROOT));
    }
  }

  private static boolean isWrite(Token next) {
    return next.is("into", "from") || isName(next);
  }

  /** Where a window's frame clause starts, or past the end if this is no window with a frame. */
  private static int frameStart(List<Token> tokens) {
    boolean window = tokens.stream().noneMatch(token -> token.is("select", "from"));
    for (int i = tokens.size() - 1; window && i > 0; i--) {
      if (tokens.get(i).is("preceding", "following")
          || (tokens.get(i).is("row") && tokens.get(i - 1).is("current"))) {
        for (int start = i - 1; start >= 0; start--) {
          if (tokens.get(start).is("groups")) {
            throw tokens.get(start).unsupported("a GROUPS frame");
          }
          if (tokens.get(start).is("rows", "range")) {
            return start;
          }
        }
      }
    }
    return tokens.size();
  }
}
