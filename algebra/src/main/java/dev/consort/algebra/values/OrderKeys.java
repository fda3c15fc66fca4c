package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * Texts that sort by code point as values do in SQL. No key is the start of another of its type, so
 * keys can be strung together, and each of their characters is above the space.
 */
public final class OrderKeys {
  private static final List<String> JSON_KINDS =
      List.of("null", "string", "number", "boolean", "array", "object");

  /** More than the digits of any number. */
  private static final int EXPONENT_BIAS = 500_000;

  private OrderKeys() {}

  /** The key of a value, then a space, then its text, which tells equal values apart. */
  public static String withText(Object value, Type type) {
    return of(value, type) + " " + Domain.of(type).exactText(value);
  }

  static int compare(Object left, Object right, Type type) {
    return left.equals(right)
        ? 0
        : TextDomain.INSTANCE.compare(withText(left, type), withText(right, type));
  }

  private static String of(Object value, Type type) {
    return switch (type.kind()) {
      case TEXT, UUID, BYTEA, BOOL, TIME, JSON, FOREIGN -> ofText(Domain.of(type).print(value));
      case INT, DECIMAL, NUMERIC -> ofNumber(new BigDecimal(value.toString()));
      case FLOAT, REAL -> {
        long bits = Double.doubleToLongBits(((Number) value).doubleValue() + 0.0);
        yield HexFormat.of().toHexDigits(bits < 0 ? ~bits : bits ^ Long.MIN_VALUE);
      }
      case DATE -> ofWhole(((LocalDate) value).toEpochDay());
      case TIMESTAMP -> ofWhole(TimestampDomain.microseconds((LocalDateTime) value));
      case TIMESTAMPTZ -> of(InstantDomain.inUtc(value), Type.TIMESTAMP);
      case INTERVAL -> ofNumber(new BigDecimal(((Interval) value).lengthInMicroseconds()));
      case ENUM -> ofWhole(type.labels().indexOf(value));
      // PostgreSQL has the empty array below all else, but only at the top.
      case JSONB -> value.toString().equals("[]") ? "!" : ofJson((JsonDocument) value);
      case ARRAY ->
          ((ArrayValue) value)
              .stream()
                  .map(each -> each == null ? "2" : "1" + of(each, type.element()))
                  .collect(Collectors.joining("", "", "!"));
    };
  }

  private static String ofJson(JsonDocument document) {
    String kind = document.kind();
    var key = new StringBuilder().append(JSON_KINDS.indexOf(kind));
    switch (kind) {
      case "string" -> key.append(ofText(JsonParts.unquoted(document)));
      case "number" -> key.append(ofNumber(new BigDecimal(document.text())));
      case "array", "object" -> {
        List<JsonParts.Part> parts = JsonParts.parts(document);
        key.append(ofWhole(parts.size()));
        parts.forEach(part -> key.append(ofText(part.key())).append(ofJson(part.value())));
      }
      default -> key.append(document.text());
    }
    return key.toString();
  }

  private static String ofText(String text) {
    return HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8)) + "!";
  }

  private static String ofWhole(long number) {
    return HexFormat.of().toHexDigits(number ^ Long.MIN_VALUE);
  }

  /** The sign, the exponent and the digits. A negative number has the complement of each digit. */
  private static String ofNumber(BigDecimal number) {
    if (number.signum() == 0) {
      return "1";
    }
    BigDecimal size = number.abs().stripTrailingZeros();
    String digits = (EXPONENT_BIAS + size.precision() - size.scale()) + "" + size.unscaledValue();
    if (number.signum() > 0) {
      return "2" + digits + "!";
    }
    var complement = new StringBuilder("0");
    digits.chars().forEach(digit -> complement.append((char) ('0' + '9' - digit)));
    return complement.append('~').toString();
  }
}
