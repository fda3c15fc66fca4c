package dev.consort.wire.types;

import dev.consort.wire.errors.SqlState;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Arrays of one dimension, as text and in binary. */
public final class ArrayForms {
  private static final Pattern ELEMENT =
      Pattern.compile("(?s)\"((?:[^\"\\\\]++|\\\\.)*+)\"|[^{},\"]++");
  private static final Pattern BARE = Pattern.compile("(?i)(?!null$)[^\\s{},\"\\\\]+");

  private ArrayForms() {}

  public static String text(List<@Nullable String> elements) {
    StringJoiner text = new StringJoiner(",", "{", "}");
    for (String element : elements) {
      if (element == null) {
        text.add("NULL");
      } else if (BARE.matcher(element).matches()) {
        text.add(element);
      } else {
        text.add('"' + element.replace("\\", "\\\\").replace("\"", "\\\"") + '"');
      }
    }
    return text.toString();
  }

  /** The elements of an array as PostgreSQL prints it. */
  public static List<@Nullable String> elements(String text) {
    List<@Nullable String> elements = new ArrayList<>();
    for (Matcher next = ELEMENT.matcher(text); next.find(); ) {
      if (next.group(1) != null) {
        elements.add(next.group(1).replaceAll("(?s)\\\\(.)", "$1"));
      } else {
        elements.add(next.group().equals("NULL") ? null : next.group());
      }
    }
    return elements;
  }

  static byte[] write(PgType base, String text) {
    List<@Nullable String> elements = elements(text);
    var form = new ByteArrayOutputStream();
    IntConsumer number =
        value -> form.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(value).array());
    IntStream.of(elements.isEmpty() ? 0 : 1, elements.contains(null) ? 1 : 0, base.oid())
        .forEach(number);
    if (!elements.isEmpty()) {
      IntStream.of(elements.size(), 1).forEach(number);
    }
    for (String element : elements) {
      if (element == null) {
        number.accept(-1);
      } else {
        byte[] bytes = BinaryForms.write(WireType.of(base), element);
        number.accept(bytes.length);
        form.writeBytes(bytes);
      }
    }
    return form.toByteArray();
  }

  static String read(PgType base, ByteBuffer form) {
    int dimensions = form.getInt();
    if (dimensions > 1) {
      throw SqlState.NOT_SUPPORTED.saying("an array of several dimensions is not supported");
    }
    // Whether it has nulls, and its elements' type.
    form.getLong();
    int count = 0;
    if (dimensions == 1) {
      count = form.getInt();
      form.getInt();
    }
    List<@Nullable String> elements = new ArrayList<>();
    while (elements.size() < count) {
      int length = form.getInt();
      elements.add(
          length < 0
              ? null
              : BinaryForms.read(WireType.of(base), form.slice(form.position(), length)));
      form.position(form.position() + Math.max(length, 0));
    }
    return text(elements);
  }
}
