package dev.consort.project.catalog;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;

/**
 * A literal's value as text that keeps its class: {@code Long:12}, {@code LocalDate:2026-01-31}.
 */
final class LiteralText {
  private LiteralText() {}

  static String of(Object value) {
    return value.getClass().getSimpleName() + ":" + value;
  }

  static Object parse(String text) {
    int colon = text.indexOf(':');
    String value = text.substring(colon + 1);
    return switch (text.substring(0, colon)) {
      case "String" -> value;
      case "Long" -> Long.valueOf(value);
      case "Double" -> Double.valueOf(value);
      case "BigDecimal" -> new BigDecimal(value);
      case "Boolean" -> Boolean.valueOf(value);
      case "LocalDate" -> LocalDate.parse(value);
      case "LocalDateTime" -> LocalDateTime.parse(value);
      default -> throw new IllegalArgumentException("not a literal: " + text);
    };
  }
}
