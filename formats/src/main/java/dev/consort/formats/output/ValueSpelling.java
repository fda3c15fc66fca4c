package dev.consort.formats.output;

import dev.consort.algebra.values.Infinite;
import dev.consort.algebra.values.JsonDocument;
import dev.consort.algebra.values.RealDomain;
import dev.consort.algebra.values.TimeDomain;
import dev.consort.formats.Printable;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Spells one value, as plain text, as a delimited cell or as JSON. */
public final class ValueSpelling {
  private ValueSpelling() {}

  public static String text(Object value) {
    if (value instanceof String text) {
      return text;
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof Double number) {
      return floatText(number);
    }
    Infinite end = Infinite.of(value);
    if (end != null) {
      return end.text();
    } else if (value instanceof LocalDateTime timestamp) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(timestamp);
    } else if (value instanceof OffsetDateTime instant) {
      return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(instant);
    } else if (value instanceof LocalTime time) {
      return TimeDomain.INSTANCE.print(time);
    } else if (value instanceof Float number) {
      return floatText(Double.parseDouble(RealDomain.INSTANCE.print(number)));
    } else if (value instanceof UnknownCell unknown) {
      return "unknown(" + json(unknown.label()) + ")";
    } else if (value instanceof JsonLiteral literal) {
      return literal.json();
    }
    return value.toString();
  }

  /** A cell of CSV or TSV, in quotes if it needs them. */
  public static String delimited(String text, char separator) {
    boolean plain = !text.isBlank();
    for (int i = 0; plain && i < text.length(); i++) {
      char character = text.charAt(i);
      plain = character != separator && character != '"' && character != '\n' && character != '\r';
    }
    return plain ? text : quoted(text);
  }

  static String quoted(String text) {
    return '"' + text.replace("\"", "\"\"") + '"';
  }

  public static String json(@Nullable Object value) {
    var json = new StringBuilder();
    appendJson(json, value);
    return json.toString();
  }

  static void appendJson(StringBuilder json, @Nullable Object value) {
    if (value == null) {
      json.append("null");
    } else if (value instanceof String text) {
      appendString(json, text);
    } else if (value instanceof Long number) {
      json.append(number.longValue());
    } else if (value instanceof UnknownCell unknown) {
      json.append(new JsonObject().put("unknown", unknown.label()));
    } else if (value instanceof JsonObject) {
      json.append(value);
    } else if (DocumentsAsText.appliesTo(value)) {
      appendString(json, text(value));
    } else if (value instanceof List<?> elements) {
      json.append('[');
      String separator = "";
      for (Object element : elements) {
        appendJson(json.append(separator), element);
        separator = ",";
      }
      json.append(']');
    } else if (value instanceof JsonLiteral literal) {
      // Valid JSON has tabs only between tokens, and other control characters only in strings.
      json.append(Printable.escape(literal.json().replace('\t', ' ')));
    } else if (value instanceof JsonDocument document) {
      appendJson(json, new JsonLiteral(document.embedded()));
    } else if (value instanceof Boolean
        || value instanceof BigDecimal
        || (value instanceof Number number && Double.isFinite(number.doubleValue()))) {
      json.append(text(value));
    } else {
      appendString(json, text(value));
    }
  }

  private static void appendString(StringBuilder json, String text) {
    json.append('"');
    int written = 0;
    for (int i = 0; i < text.length(); i++) {
      char character = text.charAt(i);
      if (character == '"' || character == '\\') {
        json.append(text, written, i).append('\\');
        written = i;
      } else if (Printable.isControl(character)) {
        json.append(text, written, i).append(Printable.spell(character));
        written = i + 1;
      }
    }
    json.append(written == 0 ? text : text.substring(written)).append('"');
  }

  /** Java turns to exponents at ten million, which is too soon for everyday sums. */
  private static String floatText(double number) {
    String text = Double.toString(number);
    double size = Math.abs(number);
    if (size < 1e-5 || size >= 1e15 || !text.contains("E")) {
      return text;
    }
    String plain = new BigDecimal(text).stripTrailingZeros().toPlainString();
    return plain.contains(".") ? plain : plain + ".0";
  }
}
