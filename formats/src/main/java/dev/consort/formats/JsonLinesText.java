package dev.consort.formats;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** JSON with one value on each line, so that a bad line spoils no other. */
final class JsonLinesText implements JsonText {
  private static final String HELP =
      "each line must be one whole JSON object; a file that is laid out otherwise is named .json";

  private final Lines lines;
  private @Nullable JsonParser parser;

  JsonLinesText(Lines lines) {
    this.lines = lines;
  }

  @Override
  public @Nullable JsonParser nextValue() throws IOException {
    if (parser != null) {
      if (parser.nextToken() != null) {
        throw malformed(parser.currentTokenLocation(), "more follows the JSON object");
      }
      parser.close();
      parser = null;
    }
    while (lines.next()) {
      if (!lines.isBlank()) {
        parser = JsonRows.JSON.createParser(lines.text(), lines.start(), lines.length());
        parser.nextToken();
        return parser;
      }
    }
    return null;
  }

  /** The whole line is at hand. */
  @Override
  public void keepFrom(@Nullable JsonLocation start) {}

  @Override
  public String between(JsonLocation open, JsonLocation close) {
    return lines.slice(offset(open), offset(close) + 1);
  }

  @Override
  public long line(JsonLocation place) {
    return lines.line();
  }

  @Override
  public FormatException error(JsonLocation place, String problem, @Nullable String help) {
    return lines.error(offset(place), problem, help);
  }

  @Override
  public FormatException malformed(JsonLocation place, String problem) {
    return error(place, problem, HELP);
  }

  @Override
  public boolean recover() {
    parser = null;
    return true;
  }

  @Override
  public void close() {
    lines.close();
  }

  private int offset(JsonLocation place) {
    return Math.max(0, Math.min(place.getColumnNr() - 1, lines.length()));
  }
}
