package dev.consort.formats;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Guesses the rows and columns of JSON, from all of it. A file of one object has its rows in its
 * longest array of objects, if it has one. The fields of a nested object are columns of their own.
 */
final class JsonGuess {
  private static final int DEEPEST_FIELD = 3;

  /** An object with more keys than this is a map, whose keys are data and name no columns. */
  private static final int MOST_NESTED_KEYS = 50;

  /** What has been seen under one key. */
  private static final class Shape {
    final Map<String, Shape> fields = new LinkedHashMap<>();
    boolean isWhole;
    long objectsInArrays;
  }

  private final Shape row = new Shape();
  private long rowCount;
  private boolean isInArray;

  private JsonGuess(Input input, ReadOptions options, @Nullable String path) {
    var text = new JsonDocumentText(DecodedText.open(input, options.encoding()));
    try {
      var rows = new JsonRows(input.name(), text, path);
      for (JsonParser parser = rows.next(); parser != null; parser = rows.next()) {
        rowCount++;
        isInArray |= parser.getParsingContext().getParent().inArray();
        note(row, parser, 0);
      }
    } catch (JsonProcessingException invalid) {
      throw text.malformed(invalid, JsonLocation.NA);
    } catch (IOException failure) {
      throw FormatException.unreadable(input.name(), 0, failure);
    } finally {
      text.close();
    }
  }

  static FileLayout of(Input input, Format format, ReadOptions options) {
    var guess = new JsonGuess(input, options, options.rows());
    Map<String, Shape> outer = guess.columns();
    Map<String, String> found = Map.of();
    List<String> omissions = List.of();
    if (format == Format.JSON
        && options.rows() == null
        && guess.rowCount == 1
        && !guess.isInArray) {
      Map.Entry<String, Shape> longest = null;
      for (var column : outer.entrySet()) {
        long most = longest == null ? 0 : longest.getValue().objectsInArrays;
        longest = column.getValue().objectsInArrays > most ? column : longest;
      }
      if (longest != null) {
        String path = longest.getKey();
        guess = new JsonGuess(input, options, path);
        found = Map.of("rows", path);
        List<String> others =
            outer.keySet().stream().filter(key -> !key.equals(path)).limit(12).toList();
        if (!others.isEmpty()) {
          omissions =
              List.of("what lies outside the rows is left out: " + String.join(", ", others));
        }
      }
    }
    return new FileLayout(
        format, "", found, Map.of(), List.copyOf(guess.columns().keySet()), omissions);
  }

  private static void note(Shape shape, JsonParser value, int depth) throws IOException {
    JsonToken token = value.currentToken();
    int mostKeys = depth == 0 ? Records.MAX_COLUMNS : MOST_NESTED_KEYS;
    if (token == JsonToken.START_OBJECT && depth < DEEPEST_FIELD) {
      for (String key = value.nextFieldName(); key != null; key = value.nextFieldName()) {
        value.nextToken();
        Shape field = shape.fields.get(key);
        if (field == null) {
          field = new Shape();
          if (shape.fields.size() < mostKeys) {
            shape.fields.put(key, field);
          } else {
            shape.isWhole = true;
          }
        }
        note(field, value, depth + 1);
      }
      return;
    }
    shape.isWhole |= token != JsonToken.VALUE_NULL;
    while (token == JsonToken.START_ARRAY && value.nextToken() != JsonToken.END_ARRAY) {
      shape.objectsInArrays += value.currentToken() == JsonToken.START_OBJECT ? 1 : 0;
      value.skipChildren();
    }
    value.skipChildren();
  }

  private Map<String, Shape> columns() {
    Map<String, Shape> columns = new LinkedHashMap<>();
    row.fields.forEach((key, shape) -> flatten(key, shape, columns));
    return columns;
  }

  private static void flatten(String path, Shape shape, Map<String, Shape> columns) {
    if (shape.isWhole || shape.fields.isEmpty()) {
      columns.put(path, shape);
    } else {
      shape.fields.forEach((key, field) -> flatten(path + "." + key, field, columns));
    }
  }
}
