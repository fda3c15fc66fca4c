package dev.consort.formats;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one JSON object per line. A key that an object leaves out is null, but a wanted column that
 * no object has is an error at the end. A nested value is read as its JSON text.
 */
final class JsonLinesReader implements RecordReader {
  private static final JsonFactory JSON =
      JsonFactory.builder().disable(JsonFactory.Feature.INTERN_FIELD_NAMES).build();
  private static final String HELP = "each line must be one whole JSON object";

  private interface Members {
    void accept(String key, JsonParser value) throws IOException;
  }

  private final Lines lines;
  private final @Nullable String nullText;
  private final boolean keepsOthers;
  private final List<WantedColumn> wanted;
  private final List<String> wantedKeys;
  private final Map<String, int[]> cellsByKey = new LinkedHashMap<>();
  private final @Nullable String[] keysRead;
  private final boolean[] everRead;
  private final boolean[] literal;

  /** The lines stand at the first that is not blank. */
  JsonLinesReader(Lines lines, ReadOptions options, Selection selection) {
    this.lines = lines;
    nullText = options.nullText();
    keepsOthers = selection.keepsOthers();
    wanted = keepsOthers ? firstColumns(selection) : selection.wanted();
    wantedKeys = wanted.stream().map(column -> Header.key(column.heading())).toList();
    keysRead = new String[wanted.size()];
    everRead = new boolean[wanted.size()];
    literal = new boolean[wanted.size()];
    lines.repeat();
  }

  @Override
  public List<String> columns() {
    return wanted.stream().map(WantedColumn::name).toList();
  }

  @Override
  public @Nullable String @Nullable [] next() {
    while (lines.next()) {
      @Nullable String[] record = new String[wanted.size()];
      Arrays.fill(keysRead, null);
      Arrays.fill(literal, false);
      if (!lines.isBlank() && parse((key, value) -> store(key, value, record)) > 0) {
        return record;
      }
    }
    for (int cell = 0; cell < everRead.length; cell++) {
      if (!everRead[cell]) {
        new Header(List.copyOf(cellsByKey.keySet()), lines.file(), 0).position(wanted.get(cell));
      }
    }
    return null;
  }

  @Override
  public FormatException errorAt(int cell, String problem, @Nullable String help) {
    var offset = new int[1];
    parse(
        (key, value) -> {
          if (key.equals(keysRead[cell])) {
            offset[0] = tokenOffset(value);
          }
        });
    return lines.error(offset[0], problem, help);
  }

  @Override
  public boolean isLiteral(int cell) {
    return literal[cell];
  }

  @Override
  public long line() {
    return lines.line();
  }

  @Override
  public void close() {
    lines.close();
  }

  /** The keys of the first object, and of those that came with it and so need no waiting for. */
  private List<WantedColumn> firstColumns(Selection selection) {
    Set<String> keys = new LinkedHashSet<>();
    parse((key, value) -> keys.add(key));
    try (JsonParser parser = JSON.createParser(lines.text(), lines.start(), lines.arrived())) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.FIELD_NAME && parser.getParsingContext().getNestingDepth() == 1) {
          keys.add(parser.currentName());
        }
      }
    } catch (IOException unfinished) {
      // The text ends within a line, or has a fault that is reported when its line is read.
    }
    if (keys.size() > Records.MAX_COLUMNS) {
      throw lines.error(0, "an object has more than " + Records.MAX_COLUMNS + " keys", null);
    }
    new Header(List.copyOf(keys), lines.file(), lines.line()).requireAll(selection.wanted());
    return keys.stream().map(key -> new WantedColumn(key, key)).toList();
  }

  /** Visits the members of the present line's object, and counts them. */
  private int parse(Members members) {
    try (JsonParser parser = JSON.createParser(lines.text(), lines.start(), lines.length())) {
      if (parser.nextToken() == JsonToken.START_ARRAY) {
        throw lines.error(
            0,
            "expected a JSON object, but this is an array",
            HELP + ", as `jq -c '.[]'` writes them");
      }
      if (parser.currentToken() != JsonToken.START_OBJECT) {
        throw lines.error(0, "expected a JSON object", HELP);
      }
      int count = 0;
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        members.accept(key, parser);
        parser.skipChildren();
        count++;
      }
      if (parser.nextToken() != null) {
        throw lines.error(tokenOffset(parser), "more follows the JSON object", HELP);
      }
      return count;
    } catch (JsonProcessingException invalid) {
      int column = invalid.getLocation() == null ? 1 : invalid.getLocation().getColumnNr();
      String reason = invalid.getOriginalMessage().replaceFirst("(?s)(: | \\(start| \\(for).*", "");
      throw lines.error(
          Math.max(0, Math.min(column - 1, lines.length())), "invalid JSON: " + reason, HELP);
    } catch (IOException failure) {
      throw FormatException.unreadable(lines.file(), lines.line(), failure);
    }
  }

  private void store(String key, JsonParser value, @Nullable String[] record) throws IOException {
    int[] cells = cellsFor(key);
    if (cells.length == 0) {
      if (keepsOthers && value.currentToken() != JsonToken.VALUE_NULL) {
        throw lines.error(
            tokenOffset(value),
            "key " + Printable.excerpt(key) + " is new: it is not among the first objects' keys",
            "give the first object every key, with null where it has no value");
      }
      return;
    }
    boolean isText = value.currentToken() == JsonToken.VALUE_STRING;
    String text = text(value);
    for (int cell : cells) {
      String rival = keysRead[cell];
      if (rival == null || winsOver(key, rival, wanted.get(cell))) {
        keysRead[cell] = key;
        everRead[cell] = true;
        literal[cell] = !isText;
        record[cell] = nullText != null && nullText.equals(text) ? null : text;
      }
    }
  }

  private boolean winsOver(String key, String rival, WantedColumn column) {
    return new Header(List.of(rival, key), lines.file(), lines.line()).position(column) == 1;
  }

  private @Nullable String text(JsonParser value) throws IOException {
    if (value.currentToken().isStructStart()) {
      int from = tokenOffset(value);
      value.skipChildren();
      return lines.slice(from, tokenOffset(value) + 1);
    }
    return value.currentToken() == JsonToken.VALUE_NULL ? null : value.getText();
  }

  private int[] cellsFor(String key) {
    int[] cells = cellsByKey.get(key);
    if (cells == null) {
      String loose = Header.key(key);
      boolean claimed = wanted.stream().anyMatch(column -> key.equals(column.at()));
      cells =
          IntStream.range(0, wanted.size())
              .filter(i -> wantedKeys.get(i).equals(loose))
              .filter(i -> !claimed || wanted.get(i).at() == null || key.equals(wanted.get(i).at()))
              .toArray();
      if (cellsByKey.size() < Records.MAX_COLUMNS) {
        cellsByKey.put(key, cells);
      }
    }
    return cells;
  }

  private static int tokenOffset(JsonParser parser) {
    return parser.currentTokenLocation().getColumnNr() - 1;
  }
}
