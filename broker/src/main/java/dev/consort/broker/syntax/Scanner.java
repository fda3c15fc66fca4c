package dev.consort.broker.syntax;

import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.SchemaNumbers;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the text of a query. XQuery has no reserved words and embeds XML, so what comes next is a
 * token only if the parser asks for one: the {@code raw} methods skip neither space nor comments.
 */
final class Scanner {
  private static final String NAME_START =
      "A-Za-z_\\u00C0-\\u00D6\\u00D8-\\u00F6\\u00F8-\\u02FF\\u0370-\\u037D\\u037F-\\u1FFF"
          + "\\u200C\\u200D\\u2070-\\u218F\\u2C00-\\u2FEF\\u3001-\\uD7FF\\uF900-\\uFDCF"
          + "\\uFDF0-\\uFFFD\\x{10000}-\\x{EFFFF}";
  private static final Pattern NAME =
      Pattern.compile(
          "[" + NAME_START + "][" + NAME_START + "0-9.\\u00B7\\u0300-\\u036F\\u203F\\u2040-]*+");
  private static final Pattern NUMBER =
      Pattern.compile("(?:\\d++(?:\\.\\d*+)?+|\\.\\d++)(?:[eE][+-]?+\\d++)?+");
  private static final Pattern REFERENCE =
      Pattern.compile("&(?:(lt|gt|amp|quot|apos)|#0*(\\d{1,7})|#x0*(\\p{XDigit}{1,6}));");
  private static final Map<String, String> ENTITIES =
      Map.of("lt", "<", "gt", ">", "amp", "&", "quot", "\"", "apos", "'");

  private final String text;
  private final Matcher matcher;
  int position;

  Scanner(String text) {
    this.text = text.replace("\r\n", "\n").replace('\r', '\n');
    this.matcher = NAME.matcher(this.text);
    while (position < this.text.length()) {
      int code = this.text.codePointAt(position);
      requireXmlCharacter(code);
      position += Character.charCount(code);
    }
    position = 0;
  }

  boolean atEnd() {
    skipSpace();
    return position == text.length();
  }

  boolean sees(String symbol) {
    skipSpace();
    return rawSees(symbol);
  }

  boolean accept(String symbol) {
    skipSpace();
    return rawAccept(symbol);
  }

  void expect(String symbol) {
    if (!acceptToken(symbol)) {
      throw expected("\"" + symbol + "\"");
    }
  }

  /** Accepts a symbol, or a word that is not just the start of a longer name. */
  boolean acceptToken(String token) {
    if (!sees(token)
        || (Character.isLetter(token.charAt(0)) && nameEnd() != position + token.length())) {
      return false;
    }
    position += token.length();
    return true;
  }

  /** Whether these tokens come next. */
  boolean seesTokens(String... tokens) {
    int start = position;
    boolean found = true;
    for (int i = 0; found && i < tokens.length; i++) {
      found = acceptToken(tokens[i]);
    }
    position = start;
    return found;
  }

  boolean rawSees(String symbol) {
    return text.startsWith(symbol, position);
  }

  boolean rawAccept(String symbol) {
    boolean found = rawSees(symbol);
    position += found ? symbol.length() : 0;
    return found;
  }

  /** The next character; the end of the text is an error that asks for {@code wanted}. */
  char rawNext(String wanted) {
    if (position == text.length()) {
      throw expected(wanted);
    }
    return text.charAt(position++);
  }

  boolean rawSkipSpace() {
    int start = position;
    while (position < text.length() && isSpace(text.charAt(position))) {
      position++;
    }
    return position > start;
  }

  boolean seesName() {
    skipSpace();
    return nameEnd() > position;
  }

  /** A name without a prefix. */
  String rawName() {
    int start = position;
    position = nameEnd();
    if (position == start) {
      throw expected("a name");
    }
    return text.substring(start, position);
  }

  /** A name that may have a prefix. */
  String rawQualifiedName() {
    int start = position;
    rawName();
    int end = position;
    if (rawAccept(":") && nameEnd() > position) {
      rawName();
    } else {
      position = end;
    }
    return text.substring(start, position);
  }

  String qualifiedName() {
    skipSpace();
    return rawQualifiedName();
  }

  Atomic.@Nullable Numeric acceptNumber() {
    skipSpace();
    boolean mayBeNumber =
        position < text.length() && text.charAt(position) <= '9' && text.charAt(position) >= '.';
    String digits = mayBeNumber ? peek(NUMBER) : null;
    if (digits == null) {
      return null;
    }
    if (digits.length() > SchemaNumbers.MOST_DIGITS) {
      throw unsupported("a number of more than " + SchemaNumbers.MOST_DIGITS + " digits");
    }
    position += digits.length();
    if (nameEnd() > position) {
      throw expected("a space after the number");
    }
    return digits.contains("e") || digits.contains("E")
        ? new Atomic.Real(Double.parseDouble(digits))
        : SchemaNumbers.exact(new BigDecimal(digits), !digits.contains("."));
  }

  boolean seesString() {
    return sees("\"") || sees("'");
  }

  String string() {
    if (!seesString()) {
      throw expected("a string");
    }
    String quote = String.valueOf(text.charAt(position++));
    StringBuilder value = new StringBuilder();
    while (!rawAccept(quote) || rawSees(quote)) {
      value.append(rawSees("&") ? rawReference() : rawNext("a closing " + quote));
    }
    return value.toString();
  }

  /** The character that a numeric or predefined reference stands for. */
  String rawReference() {
    if (peek(REFERENCE) == null) {
      throw error("a plain & must be written &amp;");
    }
    position = matcher.end();
    if (matcher.group(1) != null) {
      return Objects.requireNonNull(ENTITIES.get(matcher.group(1)));
    }
    int code =
        matcher.group(2) != null
            ? Integer.parseInt(matcher.group(2))
            : Integer.parseInt(matcher.group(3), 16);
    requireXmlCharacter(code);
    return Character.toString(code);
  }

  static boolean isSpace(int character) {
    return character == ' ' || character == '\n' || character == '\t' || character == '\r';
  }

  QueryException expected(String what) {
    String rest = text.substring(position, Math.min(text.length(), position + 12));
    String found = rest.isEmpty() ? "the end" : "\"" + rest.lines().findFirst().orElse("") + "\"";
    return error("expected " + what + ", found " + found);
  }

  QueryException error(String reason) {
    return exception(reason, false);
  }

  QueryException unsupported(String construct) {
    skipSpace();
    return exception(construct, true);
  }

  private QueryException exception(String subject, boolean unsupported) {
    int line = 1 + (int) text.chars().limit(position).filter(c -> c == '\n').count();
    return new QueryException(
        subject, unsupported, line, position - text.lastIndexOf('\n', position - 1));
  }

  private void requireXmlCharacter(int code) {
    boolean allowed =
        isSpace(code)
            || (code >= ' ' && code < 0xD800)
            || (code >= 0xE000 && code <= 0xFFFD)
            || (code >= 0x10000 && code <= Character.MAX_CODE_POINT);
    if (!allowed) {
      throw error(String.format(Locale.ROOT, "XML does not allow the character U+%04X", code));
    }
  }

  /** Where the name that comes next ends, or the position if none does. Most are plain ASCII. */
  private int nameEnd() {
    int end = position;
    for (; end < text.length(); end++) {
      char next = text.charAt(end);
      if (next > '~') {
        return peek(NAME) == null ? position : matcher.end();
      }
      boolean continues = end > position && (Character.isDigit(next) || next == '-' || next == '.');
      if (!continues && !Character.isLetter(next) && next != '_') {
        break;
      }
    }
    return end;
  }

  private @Nullable String peek(Pattern pattern) {
    return matcher.usePattern(pattern).region(position, text.length()).lookingAt()
        ? matcher.group()
        : null;
  }

  private void skipSpace() {
    if (position == text.length() || text.charAt(position) > '(') {
      return;
    }
    for (rawSkipSpace(); rawAccept("(:"); rawSkipSpace()) {
      for (int open = 1; open > 0; ) {
        if (rawAccept("(:")) {
          open++;
        } else if (rawAccept(":)")) {
          open--;
        } else {
          rawNext("\":)\"");
        }
      }
    }
  }
}
