package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The arrays of one dimension and one type, as {@link ArrayValue}. */
record ArrayDomain(Type type, Domain element) implements Domain {
  private static final String BLANKS = " \t\n\r\f\013";
  private static final String SPECIAL = "{},\"\\";

  @Override
  public ArrayValue parse(String text) {
    return new ArrayValue(type, texts(text)).map(type, each -> element.parse((String) each));
  }

  @Override
  public ArrayValue restore(String exactText) {
    return new ArrayValue(type, texts(exactText)).map(type, each -> element.restore((String) each));
  }

  /** The elements of a text such as <code>{1, "a b", NULL}</code>. */
  private static List<@Nullable String> texts(String text) {
    List<@Nullable String> texts = new ArrayList<>();
    int at = afterBlanks(text, 0);
    ValueFailure.MALFORMED_ARRAY.when(letter(text, at) != '{');
    at = afterBlanks(text, at + 1);
    for (boolean goesOn = letter(text, at) != '}'; goesOn; ) {
      at = afterBlanks(text, readElement(text, at, texts));
      goesOn = letter(text, at) == ',';
      at = goesOn ? afterBlanks(text, at + 1) : at;
    }
    ValueFailure.MALFORMED_ARRAY.when(
        letter(text, at) != '}' || afterBlanks(text, at + 1) < text.length());
    return texts;
  }

  /** Adds the element that starts here, and returns where it ends. */
  private static int readElement(String text, int start, List<@Nullable String> texts) {
    boolean isQuoted = letter(text, start) == '"';
    String ends = isQuoted ? "\"" : "{},\"";
    var read = new StringBuilder();
    int kept = 0;
    int at = isQuoted ? start + 1 : start;
    for (; ends.indexOf(letter(text, at)) < 0; at++) {
      boolean isEscaped = text.charAt(at) == '\\';
      char next = letter(text, isEscaped ? ++at : at);
      read.append(next);
      kept = isQuoted || isEscaped || BLANKS.indexOf(next) < 0 ? read.length() : kept;
    }
    ValueFailure.MALFORMED_ARRAY.when(at == start);
    boolean isNull = kept == 4 && text.regionMatches(true, start, "null", 0, kept);
    texts.add(isNull ? null : read.substring(0, kept));
    return isQuoted ? at + 1 : at;
  }

  private static char letter(String text, int at) {
    ValueFailure.MALFORMED_ARRAY.when(at >= text.length());
    return text.charAt(at);
  }

  private static int afterBlanks(String text, int start) {
    int at = start;
    while (at < text.length() && BLANKS.indexOf(text.charAt(at)) >= 0) {
      at++;
    }
    return at;
  }

  @Override
  public String print(Object value) {
    return joined(value, element::print);
  }

  /** Exactly what PostgreSQL prints in UTC, since that is what is stored. */
  @Override
  public String exactText(Object value) {
    return joined(value, element instanceof InstantDomain ? element::exactText : element::print);
  }

  private static String joined(Object array, java.util.function.Function<Object, String> print) {
    var text = new StringJoiner(",", "{", "}");
    for (Object each : (ArrayValue) array) {
      text.add(
          each == null
              ? "NULL"
              : each instanceof Boolean truth ? (truth ? "t" : "f") : quoted(print.apply(each)));
    }
    return text.toString();
  }

  private static String quoted(String text) {
    boolean isPlain =
        !text.isEmpty()
            && !text.equalsIgnoreCase("null")
            && text.chars().allMatch(each -> SPECIAL.indexOf(each) < 0 && BLANKS.indexOf(each) < 0);
    return isPlain ? text : '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  @Override
  public Class<?> javaClass() {
    return ArrayValue.class;
  }

  @Override
  public Object zero() {
    return new ArrayValue(type, List.of());
  }

  @Override
  public @Nullable Object admit(Object value) {
    return value instanceof List<?> values
        ? ArrayValue.admitting(
            type,
            values,
            each ->
                each instanceof String text && text.indexOf(0) >= 0
                    ? null
                    : element.admit(
                        each instanceof Integer small ? (Object) small.longValue() : each))
        : null;
  }

  @Override
  public Object canonical(Object value) {
    return ((ArrayValue) value).map(type, element::canonical);
  }

  @Override
  public int compare(Object left, Object right) {
    return OrderKeys.compare(left, right, type);
  }
}
