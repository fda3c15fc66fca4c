package dev.consort.broker.values;

import com.google.re2j.Matcher;
import dev.consort.broker.regex.XpathRegex;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** {@code tokenize} and {@code replace}. */
final class RegexCalls {
  private RegexCalls() {}

  static List<Item> tokenize(String text, XpathRegex regex, QueryRun run) {
    Matcher matcher = matcher(text, regex, run);
    List<Item> tokens = new ArrayList<>();
    int start = 0;
    for (; matcher.find(); start = matcher.end()) {
      run.keep(List.of(new Atomic.Text(text.substring(start, matcher.start()))), tokens);
    }
    if (!text.isEmpty()) {
      tokens.add(new Atomic.Text(text.substring(start)));
    }
    return tokens;
  }

  static String replace(String text, XpathRegex regex, String replacement, QueryRun run) {
    List<Object> parts =
        regex.isQuoted() ? List.of(replacement) : parts(replacement, regex.groups());
    Matcher matcher = matcher(text, regex, run);
    StringBuilder result = new StringBuilder();
    int start = 0;
    for (; matcher.find(); start = matcher.end()) {
      result.append(text, start, matcher.start());
      for (Object part : parts) {
        Object piece = part instanceof Integer group ? matcher.group(group) : part;
        result.append(run.text(new Atomic.Text(Objects.toString(piece, ""))));
      }
    }
    return result.append(text, start, text.length()).toString();
  }

  private static Matcher matcher(String text, XpathRegex regex, QueryRun run) {
    if (regex.matchesEmpty()) {
      throw new DynamicException("FORX0003", "the regular expression matches the empty string");
    }
    return regex.matcher(text, run::spend);
  }

  /** A replacement as texts, and between them the numbers of groups in the matcher. */
  private static List<Object> parts(String replacement, List<Integer> groups) {
    List<Object> parts = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    for (int at = 0; at < replacement.length(); at++) {
      char character = replacement.charAt(at);
      char next = at + 1 < replacement.length() ? replacement.charAt(at + 1) : ' ';
      if (character == '\\' && (next == '\\' || next == '$')) {
        text.append(replacement.charAt(++at));
      } else if (character == '$' && digit(replacement, at + 1) >= 0) {
        int group = digit(replacement, ++at);
        while (digit(replacement, at + 1) >= 0
            && group * 10 + digit(replacement, at + 1) < groups.size()) {
          group = group * 10 + digit(replacement, ++at);
        }
        parts.add(text.toString());
        parts.add(group < groups.size() ? groups.get(group) : "");
        text.setLength(0);
      } else if (character == '\\' || character == '$') {
        throw new DynamicException(
            "FORX0004", "in a replacement, a plain " + character + " is written \\" + character);
      } else {
        text.append(character);
      }
    }
    parts.add(text.toString());
    return parts;
  }

  private static int digit(String text, int at) {
    return at < text.length() ? "0123456789".indexOf(text.charAt(at)) : -1;
  }
}
