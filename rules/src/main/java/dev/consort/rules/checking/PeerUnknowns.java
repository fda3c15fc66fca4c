package dev.consort.rules.checking;

import dev.consort.rules.syntax.Limits;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Renames an unknown that a peer wrote down, such as {@code guess.1(?9:seed.1(7))}, after that
 * peer.
 */
final class PeerUnknowns {
  private static final Pattern QUALIFIED = Pattern.compile("[^.(]+\\.[^.(]+\\.\\d+\\(");

  /** A text in quotes, or else the length of a nested name as group 1. */
  private static final Pattern NESTED =
      Pattern.compile("\"(?:\\\\.|[^\"\\\\])*+\"|\\?(\\d{1,8}):", Pattern.DOTALL);

  private PeerUnknowns() {}

  static String qualified(String name, String peer, int depth) {
    StringBuilder renamed =
        new StringBuilder(QUALIFIED.matcher(name).lookingAt() ? "" : peer + ".");
    Matcher next = NESTED.matcher(name);
    int copied = 0;
    for (int from = 0;
        depth < Limits.DEPTH && next.find(from);
        from = Math.max(copied, next.end())) {
      int length = next.group(1) == null ? -1 : Integer.parseInt(next.group(1));
      if (length >= 0 && length <= name.codePointCount(next.end(), name.length())) {
        int end = name.offsetByCodePoints(next.end(), length);
        String inner = qualified(name.substring(next.end(), end), peer, depth + 1);
        renamed
            .append(name, copied, next.start())
            .append('?')
            .append(inner.codePointCount(0, inner.length()))
            .append(':')
            .append(inner);
        copied = end;
      }
    }
    return renamed.append(name, copied, name.length()).toString();
  }
}
