package dev.consort.wire.statements;

import dev.consort.wire.errors.SqlFailure;
import dev.consort.wire.errors.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a client's text into statements, and those into lexemes, by PostgreSQL's rules. */
public final class StatementLexer {
  private static final int DEEPEST_NESTING = 100;
  private static final int MOST_PARAMETERS = 65_535;
  private static final String OPERATORS = "+-*/<>=~!@#%^&|?";
  private static final Pattern NUMBER =
      Pattern.compile("(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?");
  private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$(?:[\\p{L}_]\\w*+)?\\$");
  private static final Pattern ESCAPED = Pattern.compile("(?s)[eE]'((?:[^'\\\\]++|''|\\\\.)*+)'");

  private final String text;
  private int offset;

  private StatementLexer(String text) {
    this.text = text;
  }

  /** The statements that are not empty. */
  public static List<List<Lexeme>> statements(String text) {
    StatementLexer lexer = new StatementLexer(text);
    List<List<Lexeme>> statements = new ArrayList<>();
    while (lexer.skipBlanks()) {
      statements.add(lexer.until(';', 0, 0));
    }
    statements.removeIf(List::isEmpty);
    return statements;
  }

  private List<Lexeme> until(char closer, int opener, int depth) {
    if (depth > DEEPEST_NESTING) {
      throw SqlState.LIMIT
          .saying("brackets nest more than " + DEEPEST_NESTING + " deep")
          .at(opener);
    }
    List<Lexeme> lexemes = new ArrayList<>();
    while (skipBlanks()) {
      int start = offset;
      char first = text.charAt(start);
      if (first == closer) {
        offset++;
        return lexemes;
      } else if (first == '(' || first == '[') {
        offset++;
        List<Lexeme> inside = until(first == '(' ? ')' : ']', start, depth + 1);
        lexemes.add(new Lexeme(Lexeme.Kind.GROUP, String.valueOf(first), start, inside));
      } else if (first == ')' || first == ']' || first == ';') {
        throw error("unexpected `" + first + "`", start);
      } else {
        lexemes.add(next(first));
      }
    }
    if (depth > 0) {
      throw error("this `" + text.charAt(opener) + "` has no `" + closer + "`", opener);
    }
    return lexemes;
  }

  private Lexeme next(char first) {
    int start = offset;
    char second = charAt(start + 1);
    if (first == '\'' || first == '"') {
      return quoted(start);
    } else if (second == '\'' && (first == 'n' || first == 'N')) {
      return quoted(start + 1);
    } else if (second == '\'' && (first == 'e' || first == 'E')) {
      Matcher string = require(ESCAPED, "this string has no closing `'`");
      return take(Lexeme.Kind.STRING, Backslashes.ofString(string.group(1)), string.end());
    } else if (first == '$') {
      return isDigit(second) ? parameter() : dollarQuoted();
    } else if (isDigit(first) || (first == '.' && isDigit(second))) {
      Matcher number = require(NUMBER, "expected a number");
      if (isWordPart(charAt(number.end()))) {
        throw error("this number runs into a word", start);
      }
      return take(Lexeme.Kind.NUMBER, number.group(), number.end());
    } else if (isWordPart(first)) {
      int end = start;
      while (isWordPart(charAt(end))) {
        end++;
      }
      return take(Lexeme.Kind.WORD, text.substring(start, end).toLowerCase(Locale.ROOT), end);
    }
    int end = text.startsWith("::", start) ? start + 2 : operatorEnd();
    return take(Lexeme.Kind.SYMBOL, text.substring(start, end), end);
  }

  /** An operator may end in a sign only if it holds a character that standard SQL lacks. */
  private int operatorEnd() {
    int end = offset;
    boolean isStandard = true;
    while (OPERATORS.indexOf(charAt(end)) >= 0
        && !text.startsWith("--", end)
        && !text.startsWith("/*", end)) {
      isStandard &= OPERATORS.indexOf(charAt(end++)) < OPERATORS.indexOf('~');
    }
    while (isStandard && end > offset && "+-".indexOf(charAt(end - 1)) >= 0) {
      end--;
    }
    return Math.max(end, offset + 1);
  }

  private Lexeme quoted(int opening) {
    String quote = text.substring(opening, opening + 1);
    int end = text.indexOf(quote, opening + 1);
    while (end >= 0 && text.startsWith(quote, end + 1)) {
      end = text.indexOf(quote, end + 2);
    }
    if (end < 0) {
      throw error("this `" + quote + "` is never closed", opening);
    }
    String value = text.substring(opening + 1, end).replace(quote + quote, quote);
    return take(quote.equals("'") ? Lexeme.Kind.STRING : Lexeme.Kind.NAME, value, end + 1);
  }

  private Lexeme parameter() {
    int end = offset + 1;
    long number = 0;
    while (isDigit(charAt(end))) {
      number = Math.min(10 * number + charAt(end++) - '0', MOST_PARAMETERS + 1);
    }
    if (number < 1 || number > MOST_PARAMETERS) {
      throw SqlState.UNKNOWN_PARAMETER
          .saying("parameters go from $1 to $" + MOST_PARAMETERS)
          .at(offset);
    }
    return take(Lexeme.Kind.PARAMETER, Long.toString(number), end);
  }

  private Lexeme dollarQuoted() {
    Matcher quote = require(DOLLAR_QUOTE, "unexpected `$`");
    int end = text.indexOf(quote.group(), quote.end());
    if (end < 0) {
      throw error("this `" + quote.group() + "` is never closed", offset);
    }
    return take(Lexeme.Kind.STRING, text.substring(quote.end(), end), end + quote.group().length());
  }

  /** Gives whether any text is left. */
  private boolean skipBlanks() {
    while (offset < text.length()) {
      char next = text.charAt(offset);
      if (Character.isWhitespace(next) || Character.isSpaceChar(next) || next == '\uFEFF') {
        offset++;
      } else if (text.startsWith("--", offset)) {
        while (offset < text.length() && "\r\n".indexOf(text.charAt(offset)) < 0) {
          offset++;
        }
      } else if (text.startsWith("/*", offset)) {
        skipComment();
      } else {
        return true;
      }
    }
    return false;
  }

  private void skipComment() {
    int start = offset;
    int depth = 0;
    do {
      if (offset >= text.length()) {
        throw error("this comment has no closing `*/`", start);
      }
      int step = text.startsWith("/*", offset) ? 1 : text.startsWith("*/", offset) ? -1 : 0;
      depth += step;
      offset += step == 0 ? 1 : 2;
    } while (depth > 0);
  }

  private Matcher require(Pattern pattern, String otherwise) {
    Matcher matcher = pattern.matcher(text).region(offset, text.length());
    if (!matcher.lookingAt()) {
      throw error(otherwise, offset);
    }
    return matcher;
  }

  private Lexeme take(Lexeme.Kind kind, String value, int end) {
    Lexeme lexeme = new Lexeme(kind, value, offset, List.of());
    offset = end;
    return lexeme;
  }

  private char charAt(int index) {
    return index < text.length() ? text.charAt(index) : 0;
  }

  private static boolean isDigit(char character) {
    return character >= '0' && character <= '9';
  }

  private static boolean isWordPart(char character) {
    return character > 0x7F
        ? !Character.isSpaceChar(character)
        : Character.isLetterOrDigit(character) || character == '_' || character == '$';
  }

  private static SqlFailure error(String message, int at) {
    return SqlState.SYNTAX.saying(message).at(at);
  }
}
