package dev.consort.algebra.program;

import dev.consort.algebra.ExpressionText;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;

/**
 * Who made a decision, when and why. What is not known is the empty text.
 *
 * @param time a day or a moment in ISO form, such as {@code 2026-01-31T09:30:00Z}
 */
public record Attribution(String author, String time, String reason) {
  public static final Attribution NONE = new Attribution("", "", "");

  public static boolean isTime(String text) {
    try {
      var unused =
          (text.contains("T") ? DateTimeFormatter.ISO_DATE_TIME : DateTimeFormatter.ISO_DATE)
              .parse(text);
      return true;
    } catch (DateTimeParseException notATime) {
      return false;
    }
  }

  /** As it follows a decision's row in a rule file, with a space before each part. */
  public String written() {
    return part(" by ", author) + part(" at ", time) + part(" because ", reason);
  }

  private static String part(String word, String text) {
    return text.isEmpty() ? "" : word + ExpressionText.literal(text);
  }
}
