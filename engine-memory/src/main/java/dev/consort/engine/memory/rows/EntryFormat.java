package dev.consort.engine.memory.rows;

import dev.consort.algebra.values.Interval;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;

/** How a dictionary's entries are saved: a number for the kind, then the value. */
final class EntryFormat {
  private static final int TEXT = 0;
  private static final int INT = 1;
  private static final int DECIMAL = 2;
  private static final int TIMESTAMP = 3;
  private static final int INTERVAL = 4;

  /** The objects around a value, and its share of the hash table. */
  private static final long OVERHEAD = 64;

  private EntryFormat() {}

  static long bytesOf(Object value) {
    return OVERHEAD + (value instanceof String text ? text.length() : OVERHEAD);
  }

  static void write(Object value, ByteWriting out) {
    if (value instanceof String text) {
      out.number(TEXT).text(text);
    } else if (value instanceof Long number) {
      out.number(INT).number(number);
    } else if (value instanceof BigDecimal number) {
      out.number(DECIMAL).bytes(number.unscaledValue().toByteArray()).number(number.scale());
    } else if (value instanceof LocalDateTime moment) {
      out.number(TIMESTAMP).text(moment.toString());
    } else {
      Interval span = (Interval) value;
      out.number(INTERVAL).number(span.months()).number(span.days()).number(span.microseconds());
    }
  }

  static Object read(ByteReading in) {
    int kind = in.count();
    return switch (kind) {
      case TEXT -> in.text();
      case INT -> in.number();
      case DECIMAL -> new BigDecimal(new BigInteger(in.bytes()), in.count());
      case TIMESTAMP -> LocalDateTime.parse(in.text());
      case INTERVAL -> new Interval(in.count(), in.count(), in.number());
      default -> throw new IllegalStateException("an entry of the unknown kind " + kind);
    };
  }
}
