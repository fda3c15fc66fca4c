package dev.consort.algebra.values;

import java.io.Serializable;
import java.util.List;

/**
 * A value of {@code json} or {@code jsonb}.
 *
 * @param text as it was written or, for {@code jsonb}, as PostgreSQL prints it
 */
public record JsonDocument(String text) implements Serializable {
  private static final String WRAPPED = "{\"$json\":";

  /** As {@code jsonb_typeof} names it. */
  public String kind() {
    int start = 0;
    while (text.charAt(start) <= ' ') {
      start++;
    }
    return switch (text.charAt(start)) {
      case '{' -> "object";
      case '[' -> "array";
      case '"' -> "string";
      case 't', 'f' -> "boolean";
      case 'n' -> "null";
      default -> "number";
    };
  }

  /**
   * It as a value in a file of JSON, on one line. What would not be read back from that as it is,
   * such as JSON's own null, goes as its text in an object with the one key {@code $json}.
   */
  public String embedded() {
    boolean survives =
        switch (kind()) {
          case "null" -> false;
          case "string" -> JsonParts.quoted(JsonParts.unquoted(this)).equals(text);
          default ->
              text.equals(text.trim())
                  && text.chars().allMatch(letter -> letter >= ' ')
                  && !text.startsWith(WRAPPED)
                  && !text.startsWith("{\"unknown\":");
        };
    return survives ? text : WRAPPED + JsonParts.quoted(text) + "}";
  }

  /** The text of the document that a value in such a file stands for. */
  public static String textOfEmbedded(String value) {
    List<JsonDocument> members =
        value.startsWith(WRAPPED) ? JsonParts.values(new JsonDocument(value)) : List.of();
    return members.size() == 1 && members.get(0).kind().equals("string")
        ? JsonParts.unquoted(members.get(0))
        : value;
  }

  public boolean isObject() {
    return kind().equals("object");
  }

  public boolean isArray() {
    return kind().equals("array");
  }

  @Override
  public String toString() {
    return text;
  }
}
