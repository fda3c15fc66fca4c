package dev.consort.rules.syntax;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.rules.grammar.DatalogParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;

/** Words what the parser did not expect, with help for the habits that other languages leave. */
final class SyntaxErrors {
  private static final List<String> OPENING_WORDS =
      List.of("source", "relation", "assert", "exists");
  private static final Set<String> INNER_WORDS =
      Set.of("is", "in", "from", "with", "at", "by", "because");
  private static final int LONGEST_QUOTED = 40;

  private SyntaxErrors() {}

  /** {@code found} stands after {@code previous}, which is the same token if there is none. */
  static Problem unexpected(Token previous, Token found, IntervalSet expected, Place place) {
    if (found.getType() == DatalogParser.UNCLOSED_TEXT) {
      return syntax("this text has no closing quote", place)
          .withHelp("end it with `\"` on the same line; write `\\n` for a line break");
    }
    if (found.getType() == DatalogParser.UNCLOSED_COMMENT) {
      return syntax("this comment is never closed", resized(place, 0, 2))
          .withHelp("end it with `*/`");
    }
    // The parser has left every optional part behind by the time that it asks for the full stop.
    String message =
        expected.isNil() || expected.equals(IntervalSet.of(DatalogParser.STOP))
            ? "unexpected " + describe(found) + " after " + describe(previous)
            : "expected " + describe(expected) + ", found " + describe(found);
    return syntax(message, place).withHelp(help(previous.getText(), found.getText()));
  }

  static Problem missingStop(Place lastToken) {
    return syntax(
        "expected `.` at the end of this statement", resized(lastToken, lastToken.length(), 1));
  }

  /** Two names in a row open a statement, and the first is no keyword. */
  static Problem unknownStatement(Name word) {
    return syntax("no statement begins with `" + word + "` and a name", word.place())
        .withHelp(
            Spelling.closest(word.text(), OPENING_WORDS)
                .map(meant -> "did you mean `" + meant + "`?")
                .orElse("a statement is a `source`, a `relation`, an `assert`, a rule or a fact"));
  }

  private static Problem syntax(String message, Place place) {
    return Problem.of(Problem.Category.SYNTAX, message).at(place);
  }

  private static Place resized(Place place, int offset, int length) {
    return new Place(place.file(), place.line(), place.column() + offset, length);
  }

  private static String help(String previous, String found) {
    String lowered = found.toLowerCase(Locale.ROOT);
    if (INNER_WORDS.contains(lowered) && !lowered.equals(found)) {
      return "keywords are written in lower case";
    }
    if (previous.equals("not")) {
      return "negate an atom with `!`";
    }
    if (previous.equals("assert")) {
      return "write `assert empty NAME.`";
    }
    return switch (found) {
      case "'", "“", "”", "‘", "’", "`" -> "put text in straight double quotes";
      case "#", "%" -> "a comment begins with `//`";
      case ";" -> "end a statement with `.`: `;` separates the alternatives of a body";
      case "or", "OR", "|" -> "separate alternatives with `;`";
      case "&", "and", "AND" -> "separate premises with `,`";
      case "=" -> previous.equals("=") ? "compare with a single `=`" : "";
      case ">" -> previous.equals("<") ? "write `!=`" : "";
      case "<", ":" -> previous.equals(")") ? "a rule's body follows `:-`" : "";
      case ")", "." -> previous.equals(",") ? "remove the `,` before it" : "";
      default -> "";
    };
  }

  private static String describe(Token token) {
    if (token.getType() == Token.EOF) {
      return "the end";
    }
    String text = token.getText();
    int first = text.codePointAt(0);
    if (Character.isISOControl(first) || Character.getType(first) == Character.FORMAT) {
      return "the invisible character U+%04X".formatted(first);
    }
    return text.codePointCount(0, text.length()) > LONGEST_QUOTED
        ? "`" + text.substring(0, text.offsetByCodePoints(0, LONGEST_QUOTED)) + "…`"
        : "`" + text + "`";
  }

  private static String describe(IntervalSet expected) {
    if (expected.contains(DatalogParser.WILDCARD)) {
      return "a value or a variable";
    }
    if (expected.contains(DatalogParser.NAME)) {
      return "a name";
    }
    List<String> choices = new ArrayList<>();
    for (int type : expected.toList()) {
      choices.add(
          switch (type) {
            case Token.EOF -> "the end";
            case DatalogParser.TEXT -> "a text in double quotes";
            case DatalogParser.INTEGER -> "a whole number";
            default -> DatalogParser.VOCABULARY.getDisplayName(type).replace('\'', '`');
          });
    }
    String last = choices.remove(choices.size() - 1);
    return choices.isEmpty() ? last : String.join(", ", choices) + " or " + last;
  }
}
