package dev.consort.algebra.values;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.consort.algebra.errors.Problem;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Takes JSON apart one level at a time, and puts it together as {@code jsonb} prints it. A part is
 * a piece of its document's text, so it is as the type has it: untouched, or in normal form.
 */
public final class JsonParts {
  /** The order of a {@code jsonb} object's keys: the shorter first. */
  private static final Comparator<String> KEY_ORDER =
      Comparator.<String>comparingInt(key -> key.getBytes(StandardCharsets.UTF_8).length)
          .thenComparing(TextDomain.INSTANCE);

  private static final int DEEPEST = 500;

  /** An exponent could otherwise make a short text print very long. */
  private static final int MOST_DIGITS = 1000;

  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Integer.MAX_VALUE)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxStringLength(Integer.MAX_VALUE)
                  .build())
          .build();

  /** A member of an object, or with the empty key, an element of an array. */
  public record Part(String key, JsonDocument value) {}

  private interface Reading<T> {
    T from(JsonParser parser) throws IOException;
  }

  private JsonParts() {}

  /** The members or elements in written order. Any other value has none. */
  public static List<Part> parts(JsonDocument document) {
    String text = document.text();
    return read(
        text,
        parser -> {
          List<Part> parts = new ArrayList<>();
          boolean isObject = parser.currentToken() == JsonToken.START_OBJECT;
          boolean hasParts = parser.currentToken().isStructStart();
          while (hasParts && !parser.nextToken().isStructEnd()) {
            String key = isObject ? parser.getText() : "";
            if (isObject) {
              parser.nextToken();
            }
            int start = (int) parser.currentTokenLocation().getCharOffset();
            parser.skipChildren().finishToken();
            int end = (int) parser.currentLocation().getCharOffset();
            parts.add(new Part(key, new JsonDocument(text.substring(start, end))));
          }
          return parts;
        });
  }

  public static List<JsonDocument> values(JsonDocument document) {
    return parts(document).stream().map(Part::value).toList();
  }

  /** An object's members, in a map of the caller's own. Of two with one key, the last counts. */
  public static SortedMap<String, JsonDocument> members(JsonDocument object) {
    SortedMap<String, JsonDocument> members = new TreeMap<>(KEY_ORDER);
    parts(object).forEach(part -> members.put(part.key(), part.value()));
    return members;
  }

  /** The text that a string stands for. */
  public static String unquoted(JsonDocument string) {
    return read(string.text(), JsonParser::getText);
  }

  public static JsonDocument object(SortedMap<String, JsonDocument> members) {
    var text = new StringJoiner(", ", "{", "}");
    members.forEach((key, value) -> text.add(quoted(key) + ": " + value));
    return new JsonDocument(text.toString());
  }

  public static JsonDocument array(List<JsonDocument> elements) {
    return new JsonDocument(
        elements.stream().map(JsonDocument::text).collect(Collectors.joining(", ", "[", "]")));
  }

  public static String quoted(String text) {
    var quoted = new StringBuilder(text.length() + 2).append('"');
    for (int at = 0; at < text.length(); at++) {
      char letter = text.charAt(at);
      int escape =
          letter < ' ' || letter == '"' || letter == '\\' ? "\"\\\b\f\n\r\t".indexOf(letter) : -1;
      if (escape >= 0) {
        quoted.append('\\').append("\"\\bfnrt".charAt(escape));
      } else if (letter < ' ') {
        quoted.append("\\u").append(HexFormat.of().toHexDigits(letter));
      } else {
        quoted.append(letter);
      }
    }
    return quoted.append('"').toString();
  }

  /** Any JSON in the normal form of {@code jsonb}, with its numbers changed. It may fail. */
  static JsonDocument normal(String text, UnaryOperator<BigDecimal> numbers) {
    return read(
        text,
        parser -> {
          JsonDocument document = normal(parser, numbers, 0);
          ValueFailure.INVALID_JSON.when(parser.nextToken() != null);
          return document;
        });
  }

  private static JsonDocument normal(
      JsonParser parser, UnaryOperator<BigDecimal> numbers, int depth) throws IOException {
    if (depth > DEEPEST) {
      throw Problem.of(Problem.Category.LIMIT, "JSON is nested more than " + DEEPEST + " deep")
          .exception();
    }
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_OBJECT) {
      SortedMap<String, JsonDocument> members = new TreeMap<>(KEY_ORDER);
      while (parser.nextToken() != JsonToken.END_OBJECT) {
        String key = storable(parser.getText());
        parser.nextToken();
        members.put(key, normal(parser, numbers, depth + 1));
      }
      return object(members);
    } else if (token == JsonToken.START_ARRAY) {
      List<JsonDocument> elements = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        elements.add(normal(parser, numbers, depth + 1));
      }
      return array(elements);
    }
    String text = parser.getText();
    return new JsonDocument(
        token == JsonToken.VALUE_STRING
            ? quoted(storable(text))
            : token.isNumeric() ? numbers.apply(number(text)).toPlainString() : text);
  }

  private static BigDecimal number(String text) {
    try {
      ValueFailure.DECIMAL_RANGE.when(text.length() > 2 * MOST_DIGITS + 2);
      var number = new BigDecimal(text);
      ValueFailure.DECIMAL_RANGE.when(Math.abs((long) number.scale()) > MOST_DIGITS);
      return number.scale() < 0 ? number.setScale(0) : number;
    } catch (NumberFormatException exponentTooLarge) {
      throw ValueFailure.DECIMAL_RANGE.exception();
    }
  }

  private static String storable(String text) {
    ValueFailure.INVALID_JSON.when(text.indexOf(0) >= 0 || TextDomain.INSTANCE.admit(text) == null);
    return text;
  }

  private static <T> T read(String text, Reading<T> reading) {
    try (JsonParser parser = FACTORY.createParser(text.toCharArray())) {
      ValueFailure.INVALID_JSON.when(parser.nextToken() == null);
      return reading.from(parser);
    } catch (IOException invalid) {
      throw ValueFailure.INVALID_JSON.exception();
    }
  }
}
