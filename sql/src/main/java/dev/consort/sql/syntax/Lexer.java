package dev.consort.sql.syntax;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.sql.syntax.Token.Kind;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a file into statements, and those into tokens, by PostgreSQL's lexical rules. */
final class Lexer {
  private static final int DEEPEST_NESTING = 100;

  /** Of a query. Its statement may have as many again, which keeps a huge one from being held. */
  static final int MOST_TOKENS = 100_000;

  private static final Pattern BLANK = Pattern.compile("[\\h\\v\\uFEFF]++|--[^\\n]*+");
  private static final Pattern COMMENT_MARK = Pattern.compile("/\\*|\\*/");
  private static final Pattern STRING = Pattern.compile("[nN]?'((?:[^']++|'')*+)'");
  private static final Pattern ESCAPED_STRING =
      Pattern.compile("(?s)[eE]'((?:[^'\\\\]++|''|\\\\.)*+)'");
  private static final Pattern ESCAPE =
      Pattern.compile(
          "(?s)''|\\\\(?:([0-7]{1,3})|x(\\p{XDigit}{1,2})|u(\\p{XDigit}{4})"
              + "|U(\\p{XDigit}{8})|(.))");
  private static final Pattern DOLLAR_STRING = Pattern.compile("(?s)(\\$\\w*+\\$)(.*?)\\1");
  private static final Pattern PARAMETER = Pattern.compile("\\$\\d++");
  private static final Pattern QUOTED_NAME = Pattern.compile("\"((?:[^\"\\n]++|\"\")++)\"");
  private static final Pattern NUMBER =
      Pattern.compile("(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d{1,4})?");
  private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\p{M}\\p{N}_$]*+");

  /** An operator may end in a sign only if it holds a character that standard SQL lacks. */
  private static final Pattern SYMBOL =
      Pattern.compile(
          "::?|[()\\[\\],;.]|[-+*/<>=]{0,3}[~!@#%^&|?](?:(?!--|/\\*)[-+*/<>=~!@#%^&|?])*+"
              + "|(?:(?!--|/\\*)[-+*/<>=]){0,3}(?!/\\*)[*/<>=]|[-+]");

  private final String path;
  private final String text;
  private final Matcher matcher;
  private int offset;
  private int line = 1;
  private int column = 1;
  private int tokensInStatement;

  Lexer(ProgramFile file) {
    path = file.path();
    text = file.text().replaceFirst("^\\uFEFF", "").replaceAll("\\r\\n?", "\n");
    matcher = BLANK.matcher(text);
  }

  /** Reads the text of a string, as a function's body is written. */
  Lexer(Token string) {
    this(new ProgramFile(string.place().file(), string.text()));
    line = (int) string.end().line();
    column = string.end().column();
  }

  boolean hasMore() {
    skipBlanks();
    return offset < text.length();
  }

  /** The tokens up to the next semicolon, with brackets grouped. */
  List<Token> statement() {
    List<Token> tokens = new ArrayList<>();
    tokensInStatement = 0;
    readUntilClosed(Token.EDGE, tokens, 0);
    // The body of BEGIN ATOMIC has a semicolon of its own.
    for (int i = 1; tokens.size() > i && tokens.get(0).is("create"); i++) {
      if (tokens.get(i - 1).is("begin") && tokens.get(i).is("atomic") && isFunction(tokens)) {
        List<Token> rest = new ArrayList<>();
        readUntilClosed(Token.EDGE, rest, 0);
        if (rest.size() != 1 || !rest.get(0).is("end")) {
          throw tokens.get(i).error("expected one query, `;` and `END` after BEGIN ATOMIC");
        }
      }
    }
    return tokens;
  }

  private static boolean isFunction(List<Token> create) {
    return Token.at(create, Token.at(create, 1).is("or") ? 3 : 1).is("function");
  }

  /** As {@link #statement}, once {@link #hasMore}. Its text as written joins {@code written}. */
  List<Token> statement(StringBuilder written) {
    int start = offset;
    List<Token> tokens = statement();
    written.append(text, start, offset);
    return tokens;
  }

  private Place readUntilClosed(Token opener, List<Token> tokens, int depth) {
    if (depth > DEEPEST_NESTING) {
      String message = "brackets nest more than " + DEEPEST_NESTING + " deep";
      throw Problem.of(Category.LIMIT, message).at(opener.place()).exception();
    }
    while (true) {
      Token token = hasMore() ? next() : Token.EDGE;
      if (++tokensInStatement > 2 * MOST_TOKENS) {
        throw tooLong(token);
      }
      boolean label = Token.at(tokens, tokens.size() - 1).is(".", "as");
      if (depth == 0
          ? token.is(";", "")
          : token.is(opener.closer()) && !(label && token.is("end"))) {
        return token.place();
      }
      if (token.is(";", "", ")", "]")) {
        throw depth == 0
            ? token.error("this `" + token.text() + "` closes nothing")
            : opener.error("this `" + opener.text() + "` has no `" + opener.closer() + "`");
      }
      if (token.is("(", "[") || (token.is("case") && !label)) {
        List<Token> inside = new ArrayList<>();
        Place end = readUntilClosed(token, inside, depth + 1);
        token = new Token(Kind.GROUP, token.text(), token.place(), inside, end);
      }
      tokens.add(token);
    }
  }

  static ConsortException tooLong(Token at) {
    String message = "the query has more than " + MOST_TOKENS + " tokens";
    return Problem.of(Category.LIMIT, message).at(at.place()).exception();
  }

  private Token next() {
    if (sees(STRING)) {
      return take(Kind.STRING, matcher.group(1).replace("''", "'"));
    } else if (sees(ESCAPED_STRING)) {
      return take(Kind.STRING, ESCAPE.matcher(matcher.group(1)).replaceAll(this::unescape));
    } else if (sees(DOLLAR_STRING)) {
      return take(Kind.STRING, matcher.group(2));
    } else if (sees(PARAMETER)) {
      return take(Kind.NAME, matcher.group());
    } else if (sees(QUOTED_NAME)) {
      return take(Kind.NAME, matcher.group(1).replace("\"\"", "\""));
    } else if (sees(WORD)) {
      return take(Kind.WORD, matcher.group().toLowerCase(Locale.ROOT));
    } else if (sees(SYMBOL) && !(matcher.group().equals(".") && sees(NUMBER))) {
      sees(SYMBOL);
      return take(Kind.SYMBOL, matcher.group());
    } else if (sees(NUMBER)) {
      Token number = take(Kind.NUMBER, matcher.group());
      if (sees(WORD) || sees(NUMBER)) {
        throw number.error("this number runs into `" + matcher.group() + "`");
      }
      return number;
    }
    String character = Character.toString(text.codePointAt(offset));
    throw here(1)
        .error(
            switch (character) {
              case "'" -> "this string has no closing `'`";
              case "\"" -> "this name is empty or has no closing `\"`";
              case "`" -> "names are quoted with `\"`, not with backticks";
              case "{" -> "templates are not supported: write the SQL that this one stands for";
              default ->
                  "unexpected character `%s` (U+%04X)"
                      .formatted(character, text.codePointAt(offset));
            });
  }

  private String unescape(MatchResult escape) {
    if (escape.group().equals("''")) {
      return "'";
    }
    if (escape.group(5) != null) {
      int control = "bfnrt".indexOf(escape.group(5));
      return Matcher.quoteReplacement(
          control < 0 ? escape.group(5) : "\b\f\n\r\t".substring(control, control + 1));
    }
    boolean octal = escape.group(1) != null;
    long code = Long.parseLong(escape.group().substring(octal ? 1 : 2), octal ? 8 : 16);
    long largest = octal || escape.group(2) != null ? 0x7F : Character.MAX_CODE_POINT;
    if (code == 0 || code > largest) {
      throw here(2).unsupported("the escape `" + escape.group() + "`");
    }
    return Matcher.quoteReplacement(Character.toString((int) code));
  }

  private void skipBlanks() {
    while (true) {
      if (sees(BLANK)) {
        advanceTo(matcher.end());
      } else if (text.startsWith("/*", offset)) {
        skipComment();
      } else {
        return;
      }
    }
  }

  private void skipComment() {
    matcher.usePattern(COMMENT_MARK).region(offset, text.length());
    int depth = 0;
    while (matcher.find()) {
      depth += matcher.group().equals("/*") ? 1 : -1;
      if (depth == 0) {
        advanceTo(matcher.end());
        return;
      }
    }
    throw here(2).error("this comment has no closing `*/`");
  }

  private boolean sees(Pattern pattern) {
    return matcher.usePattern(pattern).region(offset, text.length()).lookingAt();
  }

  private Token take(Kind kind, String value) {
    String firstLine = matcher.group().lines().findFirst().orElseThrow();
    Token token = here(firstLine.codePointCount(0, firstLine.length())).as(kind, value);
    if (value.indexOf(0) >= 0 || !StandardCharsets.UTF_8.newEncoder().canEncode(value)) {
      throw token.error("text cannot hold a NUL character or half of a surrogate pair");
    }
    if (kind == Kind.STRING) {
      advanceTo(matcher.start(matcher.groupCount()));
      token = new Token(kind, value, token.place(), List.of(), here(1).place());
    }
    advanceTo(matcher.end());
    return token;
  }

  private Token here(int length) {
    return Token.of(Kind.SYMBOL, "", new Place(path, line, column, length));
  }

  private void advanceTo(int end) {
    while (offset < end) {
      int character = text.codePointAt(offset);
      offset += Character.charCount(character);
      line += character == '\n' ? 1 : 0;
      column = character == '\n' ? 1 : column + 1;
    }
  }
}
