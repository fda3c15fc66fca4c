package dev.consort.formats;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import dev.consort.formats.FormatException.Kind;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** JSON in any layout and of any length. Memory holds the text of one row. */
final class JsonDocumentText extends Reader implements JsonText {
  /** More than a parser reads ahead, so a row that it has begun is still in the window. */
  private static final int READ_AHEAD = 1 << 15;

  private final DecodedText source;
  private final StringBuilder window = new StringBuilder();
  private long windowStart;
  private @Nullable JsonLocation kept;
  private @Nullable JsonParser parser;

  JsonDocumentText(DecodedText source) {
    this.source = source;
  }

  @Override
  public @Nullable JsonParser nextValue() throws IOException {
    if (parser == null) {
      parser = JsonRows.JSON.createParser(this);
    }
    return parser.nextToken() == null ? null : parser;
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    int unwanted = kept == null ? window.length() - READ_AHEAD : index(kept);
    if (kept != null && window.length() - unwanted > Records.MAX_RECORD_LENGTH) {
      throw error(
              kept,
              "a record is longer than the limit of " + Records.MAX_RECORD_LENGTH + " characters",
              "if the rows are inside this object, name their key with the option `rows`")
          .as(Kind.NEEDS_OPTION);
    }
    if (unwanted > READ_AHEAD) {
      window.delete(0, unwanted);
      windowStart += unwanted;
    }
    int count = source.characters().read(target, offset, Math.min(length, READ_AHEAD));
    window.append(target, offset, Math.max(count, 0));
    return count;
  }

  @Override
  public void keepFrom(@Nullable JsonLocation start) {
    kept = start;
  }

  @Override
  public String between(JsonLocation open, JsonLocation close) {
    return window.substring(index(open), index(close) + 1);
  }

  @Override
  public long line(JsonLocation place) {
    return place.getLineNr();
  }

  @Override
  public FormatException error(JsonLocation place, String problem, @Nullable String help) {
    return new FormatException(
        problem, source.file(), place.getLineNr(), place.getColumnNr(), help);
  }

  @Override
  public FormatException malformed(JsonLocation place, String problem) {
    int zero = window.indexOf("\0");
    return zero >= 0 && zero <= index(place)
        ? error(place, source.notText(), Format.helpIfNotText(source.file())).as(Kind.NOT_TEXT)
        : error(place, problem, null);
  }

  @Override
  public boolean recover() {
    return false;
  }

  @Override
  public void close() {
    source.close();
  }

  private int index(JsonLocation place) {
    return (int) (place.getCharOffset() - windowStart);
  }
}
