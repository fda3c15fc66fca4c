package dev.consort.engine.spark.scalars;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.algebra.Function;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions of texts, which count code points. */
public final class Texts {
  private Texts() {}

  /** The pieces between separators. An empty separator cuts nowhere. */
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

  static Object apply(Operands call) {
    if (call.function() == Function.CHR) {
      return character(call.whole(0));
    }
    String text = call.text(0);
    return switch (call.function()) {
      case LOWER -> of(text.codePoints().map(Character::toLowerCase));
      case UPPER -> of(text.codePoints().map(Character::toUpperCase));
      case INITCAP -> capitalised(text);
      case SUBSTR -> substring(text, call);
      case LEFT -> slice(text, 0, call.position(1) + (call.whole(1) < 0 ? length(text) : 0));
      case RIGHT ->
          slice(text, (call.whole(1) < 0 ? 0 : length(text)) - call.position(1), length(text));
      case STRPOS -> {
        int index = text.indexOf(call.text(1));
        yield index < 0 ? 0L : text.codePointCount(0, index) + 1L;
      }
      case REPLACE -> call.text(1).isEmpty() ? text : text.replace(call.text(1), call.text(2));
      case TRANSLATE -> translated(text, call.text(1), call.text(2));
      case BTRIM, LTRIM, RTRIM -> trimmed(text, call.text(1), call.function());
      case LPAD, RPAD -> padded(text, call);
      case REPEAT -> {
        ValueFailure.when(
            length(text) * call.floating(1) > dev.consort.algebra.values.ValueFailure.LONGEST_TEXT,
            dev.consort.algebra.values.ValueFailure.TOO_LONG.message());
        yield text.repeat(Math.max(0, call.position(1)));
      }
      case REVERSE -> new StringBuilder(text).reverse().toString();
      case SPLIT_PART -> part(pieces(text, call.text(1)), call.position(2));
      case ASCII -> text.isEmpty() ? 0L : (long) text.codePointAt(0);
      case MD5 -> digest(text);
      default -> throw call.unknown();
    };
  }

  private static String character(long code) {
    boolean isSurrogate = code >= Character.MIN_SURROGATE && code <= Character.MAX_SURROGATE;
    ValueFailure.when(
        code < 1 || code > Character.MAX_CODE_POINT || isSurrogate,
        dev.consort.algebra.values.ValueFailure.NO_CHARACTER.message());
    return Character.toString((int) code);
  }

  private static String capitalised(String text) {
    var result = new StringBuilder();
    boolean inWord = false;
    for (int letter : text.codePoints().toArray()) {
      result.appendCodePoint(
          inWord ? Character.toLowerCase(letter) : Character.toUpperCase(letter));
      inWord = Character.isLetterOrDigit(letter);
    }
    return result.toString();
  }

  private static String substring(String text, Operands call) {
    long start = call.position(1) - 1L;
    if (call.size() == 2) {
      return slice(text, start, length(text));
    }
    ValueFailure.when(
        call.whole(2) < 0, dev.consort.algebra.values.ValueFailure.NEGATIVE_LENGTH.message());
    long end =
        call.whole(1) > 0
            ? start + call.position(2)
            : Math.max(0, call.whole(1) + call.whole(2)) - 1;
    return slice(text, start, end);
  }

  private static String translated(String text, String from, String to) {
    int[] replacements = to.codePoints().toArray();
    var result = new StringBuilder();
    for (int letter : text.codePoints().toArray()) {
      int index = from.indexOf(letter);
      if (index < 0) {
        result.appendCodePoint(letter);
      } else if (from.codePointCount(0, index) < replacements.length) {
        result.appendCodePoint(replacements[from.codePointCount(0, index)]);
      }
    }
    return result.toString();
  }

  private static String trimmed(String text, String letters, Function sides) {
    int start = 0;
    int end = text.length();
    while (sides != Function.RTRIM
        && start < end
        && letters.indexOf(text.codePointAt(start)) >= 0) {
      start = text.offsetByCodePoints(start, 1);
    }
    while (sides != Function.LTRIM
        && start < end
        && letters.indexOf(text.codePointBefore(end)) >= 0) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(start, end);
  }

  private static String padded(String text, Operands call) {
    ValueFailure.when(
        call.whole(1) > dev.consort.algebra.values.ValueFailure.LONGEST_TEXT,
        dev.consort.algebra.values.ValueFailure.TOO_LONG.message());
    String fill = call.text(2);
    int missing = call.position(1) - length(text);
    if (missing <= 0 || fill.isEmpty()) {
      return slice(text, 0, call.position(1));
    }
    String padding = slice(fill.repeat(missing / length(fill) + 1), 0, missing);
    return call.function() == Function.LPAD ? padding + text : text + padding;
  }

  private static String part(List<String> pieces, int position) {
    ValueFailure.when(position == 0, dev.consort.algebra.values.ValueFailure.FIELD_ZERO.message());
    int index = position > 0 ? position - 1 : pieces.size() + position;
    return index >= 0 && index < pieces.size() ? pieces.get(index) : "";
  }

  private static String digest(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("MD5").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The code points from one index up to another, as far as there are any. */
  private static String slice(String text, long from, long to) {
    long start = Math.max(0, from);
    return of(text.codePoints().skip(start).limit(Math.max(0, to - start)));
  }

  private static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  private static String of(IntStream letters) {
    int[] all = letters.toArray();
    return new String(all, 0, all.length);
  }
}
