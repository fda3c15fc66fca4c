package dev.consort.engine.tables;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.values.ArrayValue;
import dev.consort.algebra.values.Domain;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a value as its type prints it into the declared type. It gives what {@link Conversion}
 * gives in SQL, so that a row is the same whether it was loaded or streamed.
 *
 * @param to the column's type, or that of its elements
 */
record StreamedValues(String from, Column column, Type to, Domain domain) {
  private static final String UTC = "+00";

  static StreamedValues of(ColumnReading column) {
    Type element = column.type().element();
    // In SQL too, an element that is stored as text is taken as its array prints it.
    String from =
        column.type().isArray() && element.isStoredAsText() ? "" : column.from().builtIn();
    return new StreamedValues(
        column.type().isArray() ? from.replace("[]", "") : from,
        column.declared(),
        element,
        Domain.of(element));
  }

  /** Null if the declared type has no such value. */
  @Nullable Object read(String text) {
    try {
      Object value =
          column.type().isArray()
              ? ArrayValue.admitting(
                  column.type(),
                  (List<?>) Domain.of(Type.TEXT.array()).parse(text),
                  each -> plain((String) each))
              : plain(text);
      return value == null ? null : column.limited(value);
    } catch (ConsortException | ArithmeticException | NumberFormatException misfit) {
      return null;
    }
  }

  private @Nullable Object plain(String text) {
    return to.isNumber() ? number(text) : domain.parse(spelled(text));
  }

  private @Nullable Object number(String text) {
    return switch (from) {
      case "smallint", "integer", "bigint" -> domain.admit(Long.valueOf(text));
      case "real" -> inexact(Float.parseFloat(text), text);
      case "double precision" -> inexact(Double.parseDouble(text), text);
      default -> exact(text);
    };
  }

  private @Nullable Object inexact(double value, String text) {
    if (to.equals(Type.INT)) {
      return new BigDecimal(value).longValueExact();
    }
    return to.equals(Type.FLOAT) ? domain.admit(value) : exact(text);
  }

  /** A type's own parsing would round to a whole number, or to a decimal's scale. */
  private @Nullable Object exact(String text) {
    if (to.equals(Type.INT)) {
      return new BigDecimal(text).longValueExact();
    }
    return to.isDecimal() ? domain.admit(new BigDecimal(text)) : domain.parse(text);
  }

  /** A few types print otherwise than they are cast. */
  private String spelled(String text) {
    if (to.equals(Type.TIMESTAMP) && text.endsWith(UTC)) {
      return text.substring(0, text.length() - UTC.length());
    }
    if (!to.equals(Type.TEXT)) {
      return text;
    }
    return switch (from) {
      case "boolean" -> String.valueOf(text.equals("t"));
      case "bpchar" -> withoutPadding(text);
      case "inet" -> text.contains("/") ? text : text + (text.contains(":") ? "/128" : "/32");
      default -> text;
    };
  }

  private static String withoutPadding(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }
}
