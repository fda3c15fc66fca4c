package dev.consort.wire.types;

import dev.consort.algebra.Column;
import dev.consort.algebra.DeclaredType;
import dev.consort.algebra.Type;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The type of a column or a parameter, as a client sees it.
 *
 * @param modifier PostgreSQL's {@code atttypmod}, such as a decimal's digits, or -1
 */
public record WireType(PgType base, boolean isArray, int modifier) {
  public static final WireType TEXT = of(PgType.TEXT);

  /** What PostgreSQL adds to every modifier of a type of varying length. */
  private static final int HEADER = 4;

  /** Drivers send the client's zone with every date and time, and PostgreSQL passes over it. */
  private static final Pattern ZONED =
      Pattern.compile("(.*?(?:-\\d\\d? |:\\d\\d(?:\\.\\d++)? ?))(?:Z|[-+]\\d\\d(?::?\\d\\d){0,2})");

  private static final int LONGEST_TIME = 64;

  public static WireType of(PgType base) {
    return new WireType(base, false, -1);
  }

  public static WireType of(Column column) {
    WireType plain = of(column.type());
    DeclaredType declared = column.declared();
    if (declared == null) {
      return plain;
    }
    PgType base =
        switch (declared.form()) {
          case SMALLINT -> PgType.INT2;
          case INTEGER -> PgType.INT4;
          case VARCHAR -> PgType.VARCHAR;
          case CHAR -> PgType.BPCHAR;
          case COMPUTED_INTEGER, TEXT -> plain.base;
        };
    return new WireType(
        base, plain.isArray, declared.length() == 0 ? -1 : declared.length() + HEADER);
  }

  public static WireType of(Type type) {
    return switch (type.kind()) {
      case TEXT, ENUM, FOREIGN -> TEXT;
      case INT -> of(PgType.INT8);
      case FLOAT -> of(PgType.FLOAT8);
      case DECIMAL ->
          new WireType(PgType.NUMERIC, false, (type.precision() << 16 | type.scale()) + HEADER);
      case BOOL -> of(PgType.BOOL);
      case DATE -> of(PgType.DATE);
      case TIMESTAMP -> of(PgType.TIMESTAMP);
      case INTERVAL -> of(PgType.INTERVAL);
      case REAL -> of(PgType.FLOAT4);
      case NUMERIC, TIMESTAMPTZ, TIME, UUID, BYTEA, JSON, JSONB ->
          of(PgType.valueOf(type.kind().name()));
      case ARRAY -> new WireType(of(type.element()).base, true, of(type.element()).modifier);
    };
  }

  public static Optional<WireType> ofOid(int oid) {
    return Stream.of(PgType.values())
        .filter(base -> base.oid() == oid || base.arrayOid() == oid)
        .findFirst()
        .map(base -> new WireType(base, base.arrayOid() == oid, -1));
  }

  public int oid() {
    return isArray ? base.arrayOid() : base.oid();
  }

  public int length() {
    return isArray ? -1 : base.length();
  }

  public boolean is(PgType other) {
    return !isArray && base == other;
  }

  /** Its name without a modifier, so that a cast to it rounds and cuts nothing. */
  public String castName() {
    String name =
        base.isString() ? "text" : base == PgType.OID ? PgType.INT8.sqlName() : base.sqlName();
    return isArray ? name + "[]" : name;
  }

  /** A client's text of a value, as Consort reads it. */
  public String accept(String text) {
    if ((is(PgType.DATE) || is(PgType.TIME) || is(PgType.TIMESTAMP))
        && text.length() < LONGEST_TIME) {
      Matcher zoned = ZONED.matcher(text);
      return zoned.matches() ? zoned.group(1).strip() : text;
    }
    return text;
  }
}
