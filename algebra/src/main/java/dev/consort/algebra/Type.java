package dev.consort.algebra;

import java.io.Serializable;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The type of a column or an expression. Its {@link dev.consort.algebra.values.Domain} reads,
 * prints and compares its values, and names their Java class.
 *
 * @param precision the digits of a decimal, and 0 for other kinds
 * @param scale the digits after a decimal's point, and 0 for other kinds
 * @param detail what else a {@code timestamptz}, an enum, a foreign type or an array consists of
 */
public record Type(Kind kind, int precision, int scale, @Nullable Detail detail)
    implements Serializable {
  public static final int MAX_PRECISION = 38;
  public static final String UTC = "UTC";

  public static final Type TEXT = new Type(Kind.TEXT, 0, 0);
  public static final Type INT = new Type(Kind.INT, 0, 0);
  public static final Type FLOAT = new Type(Kind.FLOAT, 0, 0);
  public static final Type BOOL = new Type(Kind.BOOL, 0, 0);
  public static final Type DATE = new Type(Kind.DATE, 0, 0);
  public static final Type TIMESTAMP = new Type(Kind.TIMESTAMP, 0, 0);

  /** A constant of this type is a call of {@link Function#INTERVAL}. */
  public static final Type INTERVAL = new Type(Kind.INTERVAL, 0, 0);

  public static final Type REAL = new Type(Kind.REAL, 0, 0);
  public static final Type NUMERIC = new Type(Kind.NUMERIC, 0, 0);
  public static final Type TIME = new Type(Kind.TIME, 0, 0);
  public static final Type UUID = new Type(Kind.UUID, 0, 0);
  public static final Type BYTEA = new Type(Kind.BYTEA, 0, 0);
  public static final Type JSON = new Type(Kind.JSON, 0, 0);
  public static final Type JSONB = new Type(Kind.JSONB, 0, 0);

  /** It is only carried, but SQL can compare and convert it, since {@code current_time} is one. */
  public static final Type TIMETZ = foreign("timetz");

  /** A type without its parameters. */
  public enum Kind {
    TEXT,
    INT,
    FLOAT,
    DECIMAL,
    BOOL,
    DATE,
    TIMESTAMP,
    INTERVAL,
    REAL,
    /** A decimal in which each value has a scale of its own. */
    NUMERIC,
    TIMESTAMPTZ,
    TIME,
    UUID,
    BYTEA,
    ENUM,
    JSON,
    JSONB,
    ARRAY,
    /** A type of PostgreSQL's that Consort only carries along, such as {@code inet}. */
    FOREIGN
  }

  /**
   * The parameters that are not numbers.
   *
   * @param name of the zone that decides a {@code timestamptz}'s days, or of the type itself
   * @param labels an enum's, in order
   */
  public record Detail(String name, List<String> labels, @Nullable Type element)
      implements Serializable {
    public Detail {
      labels = List.copyOf(labels);
    }
  }

  public Type {
    boolean valid =
        kind == Kind.DECIMAL
            ? precision >= 1 && precision <= MAX_PRECISION && scale >= 0 && scale <= precision
            : precision == 0 && scale == 0;
    boolean needsDetail =
        kind == Kind.TIMESTAMPTZ || kind == Kind.ENUM || kind == Kind.ARRAY || kind == Kind.FOREIGN;
    if (!valid || needsDetail != (detail != null)) {
      throw new IllegalArgumentException(
          "no such type: " + kind + "(" + precision + "," + scale + ")");
    }
  }

  public Type(Kind kind, int precision, int scale) {
    this(kind, precision, scale, null);
  }

  public static Type decimal(int precision, int scale) {
    return new Type(Kind.DECIMAL, precision, scale);
  }

  /** Instants, which are read, printed and divided into days in a zone. */
  public static Type timestamptz(String zone) {
    return new Type(Kind.TIMESTAMPTZ, 0, 0, new Detail(zone, List.of(), null));
  }

  public static Type enumOf(String name, List<String> labels) {
    return new Type(Kind.ENUM, 0, 0, new Detail(name, labels, null));
  }

  public static Type foreign(String name) {
    return new Type(Kind.FOREIGN, 0, 0, new Detail(name, List.of(), null));
  }

  /** The arrays of this type, which is no array itself. */
  public Type array() {
    if (isArray()) {
      throw new IllegalArgumentException("an array has one dimension");
    }
    return new Type(Kind.ARRAY, 0, 0, new Detail("", List.of(), this));
  }

  /** The type of an array's elements. For any other type, itself. */
  public Type element() {
    return detail == null || detail.element() == null ? this : detail.element();
  }

  /** The name of an enum or a foreign type, or the zone of a {@code timestamptz}. */
  public String name() {
    return detail == null ? "" : detail.name();
  }

  public List<String> labels() {
    return detail == null ? List.of() : detail.labels();
  }

  /** Reads what {@link #encoded} gives. */
  public static Type parse(String written) {
    if (written.endsWith("[]")) {
      return parse(written.substring(0, written.length() - 2)).array();
    }
    List<String> parts =
        Stream.of(written.split("[(,)]", -1))
            .map(part -> URLDecoder.decode(part, StandardCharsets.UTF_8))
            .toList();
    Kind kind = Kind.valueOf(parts.get(0).toUpperCase(Locale.ROOT));
    if (parts.size() == 1) {
      return new Type(kind, 0, 0);
    }
    return kind == Kind.DECIMAL
        ? decimal(Integer.parseInt(parts.get(1)), Integer.parseInt(parts.get(2)))
        : new Type(kind, 0, 0, new Detail(parts.get(1), parts.subList(2, parts.size() - 1), null));
  }

  /** All of the type, in a text without blanks. */
  public String encoded() {
    if (detail == null) {
      return toString();
    } else if (isArray()) {
      return element().encoded() + "[]";
    }
    return Stream.concat(Stream.of(name()), labels().stream())
        .map(part -> URLEncoder.encode(part, StandardCharsets.UTF_8).replace("*", "%2A"))
        .collect(Collectors.joining(",", kind.name().toLowerCase(Locale.ROOT) + "(", ")"));
  }

  public boolean isNumber() {
    return kind == Kind.INT
        || kind == Kind.FLOAT
        || kind == Kind.DECIMAL
        || kind == Kind.REAL
        || kind == Kind.NUMERIC;
  }

  public boolean isDecimal() {
    return kind == Kind.DECIMAL;
  }

  /** Whether it is a date, a timestamp or a {@code timestamptz}. */
  public boolean isMoment() {
    return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMPTZ;
  }

  public boolean isArray() {
    return kind == Kind.ARRAY;
  }

  public boolean isJson() {
    return kind == Kind.JSON || kind == Kind.JSONB;
  }

  /** Whether every engine computes with it by its own means. */
  public boolean isBasic() {
    return switch (kind) {
      case TEXT, INT, FLOAT, DECIMAL, BOOL, DATE, TIMESTAMP, INTERVAL -> true;
      case REAL, NUMERIC, TIMESTAMPTZ, TIME, UUID, BYTEA, ENUM, JSON, JSONB, ARRAY, FOREIGN ->
          false;
    };
  }

  /** Whether engines store a value as its text, and so tell apart all that print differently. */
  public boolean isStoredAsText() {
    return switch (kind) {
      case TEXT, INTERVAL, NUMERIC, BYTEA, ENUM, JSON, JSONB, ARRAY, FOREIGN -> true;
      case INT, FLOAT, DECIMAL, BOOL, DATE, TIMESTAMP, REAL, TIMESTAMPTZ, TIME, UUID -> false;
    };
  }

  /** Whether it is stored as a text that does not sort as its values do. */
  public boolean needsOrderKey() {
    return hasVariants() || kind == Kind.ENUM || isArray();
  }

  /** Whether values that SQL counts as equal can print differently, as 1.0 and 1.00 do. */
  public boolean hasVariants() {
    Kind plain = element().kind;
    return plain == Kind.NUMERIC || plain == Kind.INTERVAL || plain == Kind.JSONB;
  }

  /** Whether users may compare its values. */
  public boolean hasEquality() {
    return element().kind != Kind.JSON && element().kind != Kind.FOREIGN;
  }

  /** Whether engines can find the least and the greatest of its values. */
  public boolean hasExtremes() {
    return kind != Kind.JSONB && !isArray();
  }

  /** Written out for the same reason as {@link Expr}'s. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Type type
        && kind == type.kind
        && precision == type.precision
        && scale == type.scale
        && Objects.equals(detail, type.detail);
  }

  @Override
  public int hashCode() {
    return (precision * 41 + scale) * 41 + kind.name().hashCode();
  }

  /** The type as messages and listings name it. */
  @Override
  public String toString() {
    return switch (kind) {
      case DECIMAL -> "decimal(" + precision + "," + scale + ")";
      case ARRAY -> element() + "[]";
      case ENUM, FOREIGN -> name();
      case TEXT,
          INT,
          FLOAT,
          BOOL,
          DATE,
          TIMESTAMP,
          INTERVAL,
          REAL,
          NUMERIC,
          TIMESTAMPTZ,
          TIME,
          UUID,
          BYTEA,
          JSON,
          JSONB ->
          kind.name().toLowerCase(Locale.ROOT);
    };
  }
}
