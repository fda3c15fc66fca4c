package dev.consort.algebra.evaluation;

import dev.consort.algebra.values.ValueFailure;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Functions of texts. Positions and lengths count code points. */
public final class TextOperations {
  private TextOperations() {}

  /** The pieces between separators. An empty separator cuts nowhere, and a null gives no piece. */
  public static List<String> pieces(@Nullable String text, @Nullable String separator) {
    if (text == null || separator == null) {
      return List.of();
    }
    List<String> pieces = new ArrayList<>();
    int start = 0;
    for (int end; !separator.isEmpty() && (end = text.indexOf(separator, start)) >= 0; ) {
      pieces.add(text.substring(start, end));
      start = end + separator.length();
    }
    pieces.add(text.substring(start));
    return pieces;
  }

  static long length(String text) {
    return text.codePointCount(0, text.length());
  }

  static long octetLength(String text) {
    return text.getBytes(StandardCharsets.UTF_8).length;
  }

  static <R> Scalar<R> concat(CompiledCall<R> call) {
    if (call.size() == 2) {
      return call.binary(String::concat);
    }
    Scalar<R>[] arguments = call.all();
    return row -> {
      var result = new StringBuilder();
      boolean anyNull = false;
      for (Scalar<R> argument : arguments) {
        Object part = argument.of(row);
        anyNull |= part == null;
        result.append(part);
      }
      return anyNull ? null : result.toString();
    };
  }

  static String from(String text, long position) {
    return position <= 1 ? text : text.substring(after(text, 0, position - 1));
  }

  static String substring(String text, long position, long count) {
    ValueFailure.NEGATIVE_LENGTH.when(count < 0);
    if (position < 1) {
      return first(text, Math.max(position + count, 1) - 1);
    }
    int start = after(text, 0, position - 1);
    return text.substring(start, after(text, start, count));
  }

  static String left(String text, long count) {
    return first(text, count < 0 ? length(text) + count : count);
  }

  static String right(String text, long count) {
    return text.substring(
        after(text, 0, count < 0 ? -Math.max(count, -Long.MAX_VALUE) : length(text) - count));
  }

  static long position(String text, String part) {
    int index = text.indexOf(part);
    return index < 0 ? 0 : text.codePointCount(0, index) + 1L;
  }

  static String replace(String text, String part, String replacement) {
    return part.isEmpty() ? text : text.replace(part, replacement);
  }

  static String translate(String text, String from, String to) {
    var result = new StringBuilder(text.length());
    for (int at = 0; at < text.length(); at = after(text, at, 1)) {
      int letter = text.codePointAt(at);
      int index = from.indexOf(letter);
      if (index < 0) {
        result.appendCodePoint(letter);
      } else {
        int start = after(to, 0, from.codePointCount(0, index));
        result.append(to, start, after(to, start, 1));
      }
    }
    return result.toString();
  }

  static String trim(String text, String letters) {
    return trimStart(trimEnd(text, letters), letters);
  }

  static String trimStart(String text, String letters) {
    int start = 0;
    while (start < text.length() && letters.indexOf(text.codePointAt(start)) >= 0) {
      start = after(text, start, 1);
    }
    return text.substring(start);
  }

  static String trimEnd(String text, String letters) {
    int end = text.length();
    while (end > 0 && letters.indexOf(text.codePointBefore(end)) >= 0) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(0, end);
  }

  static String padStart(String text, long length, String fill) {
    return padding(text, length, fill) + first(text, length);
  }

  static String padEnd(String text, long length, String fill) {
    return first(text, length) + padding(text, length, fill);
  }

  private static String padding(String text, long length, String fill) {
    ValueFailure.TOO_LONG.when(length > ValueFailure.LONGEST_TEXT);
    long missing = Math.max(length, 0) - length(text);
    return missing <= 0 || fill.isEmpty()
        ? ""
        : first(fill.repeat((int) (missing / length(fill)) + 1), missing);
  }

  static String repeat(String text, long count) {
    ValueFailure.TOO_LONG.when((double) length(text) * (double) count > ValueFailure.LONGEST_TEXT);
    return count <= 0 || text.isEmpty() ? "" : text.repeat((int) count);
  }

  static String splitPart(String text, String separator, long position) {
    ValueFailure.FIELD_ZERO.when(position == 0);
    List<String> pieces = pieces(text, separator);
    long index = position > 0 ? position - 1 : pieces.size() + position;
    return index >= 0 && index < pieces.size() ? pieces.get((int) index) : "";
  }

  static String character(long code) {
    boolean isSurrogate = code >= Character.MIN_SURROGATE && code <= Character.MAX_SURROGATE;
    ValueFailure.NO_CHARACTER.when(code < 1 || code > Character.MAX_CODE_POINT || isSurrogate);
    return Character.toString((int) code);
  }

  static String md5(String text) {
    try {
      return HexFormat.of()
          .formatHex(
              MessageDigest.getInstance("MD5").digest(text.getBytes(StandardCharsets.UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("this Java platform lacks MD5", e);
    }
  }

  private static String first(String text, long count) {
    return text.substring(0, after(text, 0, count));
  }

  /** The index so many code points after another, or the text's end. */
  private static int after(String text, int start, long count) {
    int at = start;
    for (long left = count; left > 0 && at < text.length(); left--) {
      at += Character.charCount(text.codePointAt(at));
    }
    return at;
  }
}
