package dev.consort.project.catalog;

import dev.consort.algebra.Type;
import dev.consort.algebra.values.ArrayValue;
import dev.consort.algebra.values.Domain;
import dev.consort.algebra.values.JsonDocument;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.UUID;

/**
 * A literal's value as text that keeps its class: {@code Long:12}, {@code LocalDate:2026-01-31}.
 */
final class LiteralText {
  private LiteralText() {}

  static String of(Object value) {
    String text =
        value instanceof ArrayValue array
            ? array.type().encoded() + " " + Domain.of(array.type()).exactText(array)
            : value.toString();
    return value.getClass().getSimpleName() + ":" + text;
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
      case "OffsetDateTime" -> OffsetDateTime.parse(value);
      case "LocalTime" -> LocalTime.parse(value);
      case "Float" -> Float.valueOf(value);
      case "UUID" -> UUID.fromString(value);
      case "Interval" -> Domain.of(Type.INTERVAL).restore(value);
      case "ByteString" -> Domain.of(Type.BYTEA).restore(value);
      case "JsonDocument" -> new JsonDocument(value);
      case "ArrayValue" -> {
        int space = value.indexOf(' ');
        yield Domain.of(Type.parse(value.substring(0, space))).restore(value.substring(space + 1));
      }
      default -> throw new IllegalArgumentException("not a literal: " + text);
    };
  }
}
