package dev.consort.wire.types;

import dev.consort.algebra.Type;
import dev.consort.algebra.values.Domain;
import dev.consort.algebra.values.Interval;
import dev.consort.wire.errors.SqlState;
import java.math.BigDecimal;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.util.HexFormat;
import java.util.UUID;

/** Turns PostgreSQL's text of a value into its binary form, and back. */
public final class BinaryForms {
  private static final String JSONB_VERSION = "\1";

  private BinaryForms() {}

  /** For a text as PostgreSQL prints it. */
  public static byte[] write(WireType type, String text) {
    if (type.isArray()) {
      return ArrayForms.write(type.base(), text);
    }
    return switch (type.base()) {
      case BOOL -> new byte[] {(byte) (text.startsWith("t") ? 1 : 0)};
      case BYTEA -> HexFormat.of().parseHex(text, 2, text.length());
      case NAME, TEXT, BPCHAR, VARCHAR, JSON -> text.getBytes(StandardCharsets.UTF_8);
      case JSONB -> (JSONB_VERSION + text).getBytes(StandardCharsets.UTF_8);
      case INT2 -> room(type).putShort(Short.parseShort(text)).array();
      case INT4, OID -> room(type).putInt((int) Long.parseLong(text)).array();
      case INT8 -> room(type).putLong(Long.parseLong(text)).array();
      case FLOAT4 -> room(type).putFloat(Float.parseFloat(text)).array();
      case FLOAT8 -> room(type).putDouble(Double.parseDouble(text)).array();
      case NUMERIC -> NumericForm.write(new BigDecimal(text));
      case DATE -> room(type).putInt(TimeForms.days(text)).array();
      case TIME -> room(type).putLong(TimeForms.sinceMidnight(text)).array();
      case TIMESTAMP, TIMESTAMPTZ -> room(type).putLong(TimeForms.microseconds(text)).array();
      case INTERVAL -> {
        var span = (Interval) Domain.of(Type.INTERVAL).parse(text);
        yield room(type)
            .putLong(span.microseconds())
            .putInt(span.days())
            .putInt(span.months())
            .array();
      }
      case UUID -> HexFormat.of().parseHex(text.replace("-", ""));
    };
  }

  /** Takes all of the bytes. */
  public static String read(WireType type, ByteBuffer bytes) {
    try {
      String text =
          type.isArray() ? ArrayForms.read(type.base(), bytes) : scalar(type.base(), bytes);
      if (!bytes.hasRemaining()) {
        return text;
      }
    } catch (BufferUnderflowException
        | IndexOutOfBoundsException
        | IllegalArgumentException
        | ArithmeticException
        | DateTimeException malformed) {
      // It gets the same words as a value that is too long.
    }
    throw SqlState.BAD_BINARY.saying("incorrect binary data format for " + type.castName());
  }

  private static String scalar(PgType type, ByteBuffer bytes) {
    return switch (type) {
      case BOOL -> bytes.get() == 0 ? "f" : "t";
      case BYTEA -> {
        byte[] all = new byte[bytes.remaining()];
        bytes.get(all);
        yield "\\x" + HexFormat.of().formatHex(all);
      }
      case NAME, TEXT, BPCHAR, VARCHAR, JSON -> Utf8.decode(bytes);
      case JSONB -> Utf8.decode(bytes).substring(JSONB_VERSION.length());
      case INT2 -> Short.toString(bytes.getShort());
      case INT4 -> Integer.toString(bytes.getInt());
      case OID -> Integer.toUnsignedString(bytes.getInt());
      case INT8 -> Long.toString(bytes.getLong());
      case FLOAT4 -> Float.toString(bytes.getFloat());
      case FLOAT8 -> Domain.of(Type.FLOAT).print(bytes.getDouble());
      case NUMERIC -> NumericForm.read(bytes);
      case DATE -> TimeForms.date(bytes.getInt());
      case TIME -> TimeForms.time(bytes.getLong());
      case TIMESTAMP -> TimeForms.timestamp(bytes.getLong(), "");
      case TIMESTAMPTZ -> TimeForms.timestamp(bytes.getLong(), "+00");
      case INTERVAL -> {
        long microseconds = bytes.getLong();
        int days = bytes.getInt();
        yield Domain.of(Type.INTERVAL).print(new Interval(bytes.getInt(), days, microseconds));
      }
      case UUID -> new UUID(bytes.getLong(), bytes.getLong()).toString();
    };
  }

  private static ByteBuffer room(WireType type) {
    return ByteBuffer.allocate(type.length());
  }
}
