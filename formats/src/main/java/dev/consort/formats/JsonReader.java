package dev.consort.formats;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.consort.formats.FormatException.Kind;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON objects as records. A key that an object leaves out is null, but a wanted column that
 * no object has is an error at the end. A nested value is read as its JSON text, and a column may
 * be {@code at} a path into one, such as {@code actor.login} or {@code tags[0]}.
 */
final class JsonReader implements RecordReader {
  private final String file;
  private final JsonText text;
  private final JsonRows rows;
  private final ReadOptions options;
  private final boolean keepsOthers;
  private final List<WantedColumn> wanted;
  private final FieldNames names;

  /** The nested values that the path of some column leads into. */
  private final Set<String> entered = new HashSet<>();

  private final boolean[] literal;
  private final JsonLocation[] places;

  /** How deep each cell's value lay, so that the key "a.b" outranks the key b within a. */
  private final int[] depths;

  private @Nullable String[] record = {};
  private JsonLocation start = JsonLocation.NA;
  private boolean hasRows;
  private @Nullable String firstNested;
  private @Nullable FormatException stuck;

  private JsonReader(
      DecodedText source, boolean byLine, ReadOptions options, WantedColumns selection) {
    this.options = options;
    file = source.file();
    text = byLine ? new JsonLinesText(new Lines(source)) : new JsonDocumentText(source);
    rows = new JsonRows(file, text, options.rows());
    keepsOthers = selection.keepsOthers();
    wanted = selection.wanted();
    names = new FieldNames(file, wanted);
    for (WantedColumn column : wanted) {
      String path = column.heading();
      for (int i = 1; i < path.length(); i++) {
        if (path.charAt(i) == '.' || path.charAt(i) == '[') {
          entered.add(path.substring(0, i));
        }
      }
    }
    literal = new boolean[wanted.size()];
    places = new JsonLocation[wanted.size()];
    depths = new int[wanted.size()];
  }

  static JsonReader open(
      DecodedText source, boolean byLine, ReadOptions options, WantedColumns selection) {
    if (!selection.keepsOthers()) {
      return new JsonReader(source, byLine, options, selection);
    }
    var ahead = new RewindableReader(source.characters());
    DecodedText again = source.from(ahead);
    List<String> keys = firstKeys(again, ahead, options);
    ahead.rewind();
    List<WantedColumn> columns = selection.wanted();
    if (!keys.isEmpty()) {
      // A wanted path into a nested value is one more column.
      Stream<String> nested =
          columns.stream().map(WantedColumn::heading).filter(path -> leadsInto(path, keys));
      List<String> names = Stream.concat(keys.stream(), nested).distinct().toList();
      new Header(names, source.file(), 1).requireAll(columns);
      columns = names.stream().map(name -> new WantedColumn(name, name)).toList();
    }
    return new JsonReader(again, byLine, options, new WantedColumns(columns, true));
  }

  private static boolean leadsInto(String path, List<String> keys) {
    return keys.stream().anyMatch(key -> path.startsWith(key + ".") || path.startsWith(key + "["));
  }

  /** The keys of the first object, and of those that came with it and so need no waiting for. */
  private static List<String> firstKeys(
      DecodedText source, RewindableReader ahead, ReadOptions options) {
    Set<String> keys = new LinkedHashSet<>();
    var rows = new JsonRows(source.file(), new JsonDocumentText(source), options.rows());
    try {
      for (JsonParser row = rows.next(); row != null; row = rows.next()) {
        for (String key = row.nextFieldName(); key != null; key = row.nextFieldName()) {
          keys.add(key);
          row.nextToken();
          row.skipChildren();
        }
        ahead.hold();
      }
    } catch (JsonProcessingException unfinished) {
      // The text ends within a row, or has a fault that is reported when its row is read.
    } catch (IOException failure) {
      throw FormatException.unreadable(source.file(), 0, failure);
    }
    if (keys.size() > Records.MAX_COLUMNS) {
      throw new FormatException(
          "an object has more than " + Records.MAX_COLUMNS + " keys", source.file(), null);
    }
    return List.copyOf(keys);
  }

  @Override
  public List<String> columns() {
    return wanted.stream().map(WantedColumn::name).toList();
  }

  @Override
  public @Nullable String @Nullable [] next() {
    if (stuck != null) {
      throw stuck;
    }
    try {
      for (JsonParser row = rows.next(); row != null; row = rows.next()) {
        if (read(row)) {
          return record;
        }
      }
    } catch (JsonProcessingException invalid) {
      throw abandon(text.malformed(invalid, start));
    } catch (IOException failure) {
      throw FormatException.unreadable(file, Math.max(0, line()), failure);
    } catch (FormatException fault) {
      throw abandon(fault);
    }
    requireAllFound();
    return null;
  }

  @Override
  public FormatException errorAt(int cell, String problem, @Nullable String help) {
    return text.error(places[cell], problem, help);
  }

  @Override
  public boolean isJson() {
    return true;
  }

  @Override
  public boolean isLiteral(int cell) {
    return literal[cell];
  }

  @Override
  public long line() {
    return text.line(start);
  }

  @Override
  public void close() {
    text.close();
  }

  private FormatException abandon(FormatException fault) {
    rows.restart();
    stuck = text.recover() ? null : fault;
    return fault;
  }

  /** Says whether the object has any members. */
  private boolean read(JsonParser row) throws IOException {
    hasRows = true;
    start = row.currentTokenLocation();
    text.keepFrom(start);
    record = new String[wanted.size()];
    Arrays.fill(literal, false);
    Arrays.fill(places, start);
    names.startRecord();
    boolean hasMembers = false;
    for (String key = row.nextFieldName(); key != null; key = row.nextFieldName()) {
      if (row.nextToken().isStructStart() && firstNested == null) {
        firstNested = key;
      }
      member(key, row, 0, null);
      hasMembers = true;
    }
    names.endRecord(line());
    return hasMembers;
  }

  /** Reads the value at a path. {@code within} is the place of a text that is being read again. */
  private void member(String path, JsonParser value, int depth, @Nullable JsonLocation within)
      throws IOException {
    JsonToken token = value.currentToken();
    int[] cells = names.columnsOf(path);
    boolean leadsOn = token.isStructStart() && entered.contains(path);
    if (cells.length == 0) {
      if (keepsOthers && depth == 0 && token != JsonToken.VALUE_NULL) {
        throw text.error(
            value.currentTokenLocation(),
            "key " + Printable.excerpt(path) + " is new: it is not among the first objects' keys",
            "give the first object every key, with null where it has no value");
      }
      if (leadsOn) {
        descend(path, value, depth + 1, within);
      }
      value.skipChildren();
      return;
    }
    JsonLocation place = within == null ? value.currentTokenLocation() : within;
    boolean isLiteral = token != JsonToken.VALUE_STRING && !isNotFinite(value);
    String cell = token == JsonToken.VALUE_NULL ? null : valueText(value, place, within == null);
    for (int column : cells) {
      if (takes(column, path, depth, place)) {
        record[column] = options.isNull(cell) ? null : cell;
        literal[column] = isLiteral;
        places[column] = place;
        depths[column] = depth;
      }
    }
    if (leadsOn && cell != null) {
      try (JsonParser again = JsonRows.JSON.createParser(cell)) {
        again.nextToken();
        descend(path, again, depth + 1, place);
      }
    }
  }

  private boolean takes(int column, String path, int depth, JsonLocation place) {
    if (!names.repeats(column, path)) {
      return (depth == 0 || wanted.get(column).at() != null) && names.takes(column, path);
    }
    if (depth == depths[column]) {
      throw text.error(
          place,
          "column " + Printable.excerpt(path) + " is ambiguous: this object has the key twice",
          null);
    }
    return depth < depths[column];
  }

  private void descend(String path, JsonParser value, int depth, @Nullable JsonLocation within)
      throws IOException {
    if (value.currentToken() == JsonToken.START_ARRAY) {
      for (int index = 0; value.nextToken() != JsonToken.END_ARRAY; index++) {
        member(path + "[" + index + "]", value, depth, within);
      }
      return;
    }
    for (String key = value.nextFieldName(); key != null; key = value.nextFieldName()) {
      value.nextToken();
      member(path + "." + key, value, depth, within);
    }
  }

  /** A nested value stays as it is written, unless that takes several lines. */
  private String valueText(JsonParser value, JsonLocation place, boolean isInFile)
      throws IOException {
    if (!value.currentToken().isStructStart()) {
      return value.getText();
    }
    if (!isInFile) {
      return compact(value);
    }
    value.skipChildren();
    JsonLocation end = value.currentTokenLocation();
    String written = text.between(place, end);
    if (end.getLineNr() == place.getLineNr()) {
      return written;
    }
    try (JsonParser again = JsonRows.JSON.createParser(written)) {
      again.nextToken();
      return compact(again);
    }
  }

  private static String compact(JsonParser value) throws IOException {
    var json = new StringWriter();
    try (JsonGenerator out = JsonRows.JSON.createGenerator(json)) {
      do {
        if (value.currentToken().isNumeric()) {
          out.writeNumber(value.getText());
        } else {
          out.copyCurrentEvent(value);
        }
      } while (!out.getOutputContext().inRoot() && value.nextToken() != null);
    }
    return json.toString();
  }

  /** Such a number counts as text, since JSON that is passed on may not hold it bare. */
  private static boolean isNotFinite(JsonParser value) throws IOException {
    return value.currentToken() == JsonToken.VALUE_NUMBER_FLOAT
        && Character.isLetter(value.getText().charAt(value.getTextLength() - 1));
  }

  private void requireAllFound() {
    for (int column = 0; hasRows && column < wanted.size(); column++) {
      if (!names.wasFound(column)) {
        FormatException missing = new Header(names.seen(), file, 0).missing(wanted.get(column));
        if (firstNested == null || options.rows() != null || entered.contains(firstNested)) {
          throw missing;
        }
        throw new FormatException(
                missing.problem(),
                file,
                "%1$s; for rows inside %2$s set the option `rows` to it, and for a field there write `at \"%3$s.%4$s\"`"
                    .formatted(
                        Objects.requireNonNull(missing.help()),
                        Printable.excerpt(firstNested),
                        firstNested,
                        wanted.get(column).heading()))
            .as(Kind.NEEDS_OPTION);
      }
    }
  }
}
