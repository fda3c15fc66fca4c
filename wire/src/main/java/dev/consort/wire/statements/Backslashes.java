package dev.consort.wire.statements;

import dev.consort.wire.errors.SqlState;
import dev.consort.wire.types.Utf8;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Undoes the escapes of an {@code E'…'} string, and of {@code COPY}'s text format. */
public final class Backslashes {
  /** Escaped bytes go in runs, since several may make one character. */
  private static final String BYTES = "((?:\\\\(?:[0-7]{1,3}|x\\p{XDigit}{1,2}))++)";

  private static final Pattern IN_COPY = Pattern.compile("(?s)" + BYTES + "|\\\\.");
  private static final Pattern IN_STRING =
      Pattern.compile("(?s)" + BYTES + "|''|\\\\(?:u\\p{XDigit}{4}|U00\\p{XDigit}{6}|.)");

  private Backslashes() {}

  static String ofString(String written) {
    String text = undo(IN_STRING, written, "bfnrt");
    if (text.indexOf(0) >= 0 || !StandardCharsets.UTF_8.newEncoder().canEncode(text)) {
      throw SqlState.BAD_CHARACTER.saying("text cannot hold a NUL or half of a surrogate pair");
    }
    return text;
  }

  public static String ofCopy(String written) {
    return written.indexOf('\\') < 0 ? written : undo(IN_COPY, written, "bfnrtv");
  }

  private static String undo(Pattern escapes, String written, String controls) {
    return escapes
        .matcher(written)
        .replaceAll(
            escape ->
                Matcher.quoteReplacement(
                    escape.group(1) != null
                        ? bytes(escape.group())
                        : character(escape.group().substring(1), controls)));
  }

  private static String character(String escaped, String controls) {
    if (escaped.length() > 2) {
      int code = Integer.parseInt(escaped.substring(1), 16);
      return Character.toString(Character.isValidCodePoint(code) ? code : 0);
    }
    int control = controls.indexOf(escaped);
    return control < 0 ? escaped : "\b\f\n\r\t\13".substring(control, control + 1);
  }

  private static String bytes(String run) {
    ByteBuffer bytes = ByteBuffer.allocate(run.length());
    for (String code : run.substring(1).split("\\\\", -1)) {
      bytes.put(
          (byte)
              (code.startsWith("x")
                  ? Integer.parseInt(code.substring(1), 16)
                  : Integer.parseInt(code, 8)));
    }
    return Utf8.decode(bytes.flip());
  }
}
