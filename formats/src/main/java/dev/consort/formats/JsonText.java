package dev.consort.formats;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The outermost values of a JSON file, and the text and places behind its parser's tokens. */
interface JsonText {
  /** A parser that stands at the start of the next outermost value, or null at the end. */
  @Nullable JsonParser nextValue() throws IOException;

  /** Keeps the text from here on for {@link #between}; or with null, keeps none. */
  void keepFrom(@Nullable JsonLocation start);

  /** The text from one bracket to another, both included. */
  String between(JsonLocation open, JsonLocation close);

  long line(JsonLocation place);

  FormatException error(JsonLocation place, String problem, @Nullable String help);

  FormatException malformed(JsonLocation place, String problem);

  /** Gives up the present value after a fault, and says whether another can be found. */
  boolean recover();

  void close();

  default FormatException malformed(JsonProcessingException invalid, JsonLocation reached) {
    String reason =
        invalid
            .getOriginalMessage()
            .replaceFirst("(?s)(: enable| \\(start| \\(for| \\(not recog|, from).*", "");
    return malformed(
        invalid.getLocation() == null ? reached : invalid.getLocation(), "invalid JSON: " + reason);
  }
}
