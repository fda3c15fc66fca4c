package dev.consort.formats;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.consort.formats.FormatException.Kind;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the objects that are rows: those at the end of a path of keys such as {@code data.items},
 * which may be empty. An array, on the way or at the end, stands for each of its elements.
 */
final class JsonRows {
  /** Python writes {@code NaN} and {@code Infinity}. */
  static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .build();

  private static final int KEYS_SHOWN = 12;

  private final String file;
  private final JsonText text;
  private final String path;

  /** For each open object or array above the rows, the part of the path that is still ahead. */
  private final Deque<String> open = new ArrayDeque<>();

  private final Set<String> otherKeys = new LinkedHashSet<>();
  private @Nullable JsonParser parser;
  private boolean isFound;

  JsonRows(String file, JsonText text, @Nullable String path) {
    this.file = file;
    this.text = text;
    this.path = path == null ? "" : path;
  }

  /** A parser at the start of the next row, which the caller reads to its end; or null. */
  @Nullable JsonParser next() throws IOException {
    text.keepFrom(null);
    while (true) {
      String ahead = open.peek();
      if (ahead == null || parser == null) {
        parser = text.nextValue();
        if (parser == null) {
          requireFound();
          return null;
        }
        ahead = path;
      } else {
        ahead = advance(parser, ahead);
      }
      if (ahead != null && enter(parser, ahead)) {
        return parser;
      }
    }
  }

  /** Forgets the value in which there was a fault. */
  void restart() {
    open.clear();
  }

  /** Moves to the next member or element, and gives the path ahead of it if it is on the way. */
  private @Nullable String advance(JsonParser in, String ahead) throws IOException {
    boolean isFirst = in.currentToken() == JsonToken.START_ARRAY;
    JsonToken token = in.nextToken();
    if (token.isStructEnd()) {
      isFound |= isFirst;
      open.pop();
      return null;
    }
    if (token != JsonToken.FIELD_NAME) {
      return ahead;
    }
    String key = in.currentName();
    in.nextToken();
    String step = ahead.equals("*") || ahead.startsWith("*.") ? "*" : key;
    if (ahead.equals(step) || ahead.startsWith(step + ".")) {
      return ahead.substring(Math.min(ahead.length(), step.length() + 1));
    }
    if (otherKeys.size() < KEYS_SHOWN) {
      otherKeys.add(path.substring(0, path.length() - ahead.length()) + key);
    }
    in.skipChildren();
    return null;
  }

  /** Says whether the value is a row. */
  private boolean enter(JsonParser in, String ahead) {
    JsonToken token = in.currentToken();
    if (token == JsonToken.START_OBJECT && ahead.isEmpty()) {
      isFound = true;
      return true;
    }
    if (token.isStructStart()) {
      open.push(ahead);
    } else if (ahead.isEmpty() && (token != JsonToken.VALUE_NULL || path.isEmpty())) {
      throw text.malformed(in.currentTokenLocation(), "expected a JSON object");
    }
    return false;
  }

  /** An answer such as {@code {"error":"too many requests"}} must not pass for no rows. */
  private void requireFound() {
    if (!isFound && !path.isEmpty()) {
      throw new FormatException(
              "there is no array or object at " + Printable.excerpt(path),
              file,
              otherKeys.isEmpty()
                  ? "the option `rows` is keys joined by dots, such as \"data.items\""
                  : otherKeys.stream()
                      .map(Printable::excerpt)
                      .collect(joining(", ", "the file has ", "")))
          .as(Kind.NEEDS_OPTION);
    }
  }
}
