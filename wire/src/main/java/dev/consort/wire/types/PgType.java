package dev.consort.wire.types;

import java.util.Locale;

/** The built-in types of PostgreSQL that a client may send or be sent. */
public enum PgType {
  BOOL(16, 1000, "boolean", 1, 'B'),
  BYTEA(17, 1001, "bytea", -1, 'U'),
  NAME(19, 1003, "name", 64, 'S'),
  INT8(20, 1016, "bigint", 8, 'N'),
  INT2(21, 1005, "smallint", 2, 'N'),
  INT4(23, 1007, "integer", 4, 'N'),
  TEXT(25, 1009, "text", -1, 'S'),
  OID(26, 1028, "oid", 4, 'N'),
  JSON(114, 199, "json", -1, 'U'),
  FLOAT4(700, 1021, "real", 4, 'N'),
  FLOAT8(701, 1022, "double precision", 8, 'N'),
  BPCHAR(1042, 1014, "character", -1, 'S'),
  VARCHAR(1043, 1015, "character varying", -1, 'S'),
  DATE(1082, 1182, "date", 4, 'D'),
  TIME(1083, 1183, "time without time zone", 8, 'D'),
  TIMESTAMP(1114, 1115, "timestamp without time zone", 8, 'D'),
  TIMESTAMPTZ(1184, 1185, "timestamp with time zone", 8, 'D'),
  INTERVAL(1186, 1187, "interval", 16, 'T'),
  NUMERIC(1700, 1231, "numeric", -1, 'N'),
  UUID(2950, 2951, "uuid", 16, 'U'),
  JSONB(3802, 3807, "jsonb", -1, 'U');

  private final int oid;
  private final int arrayOid;
  private final String sqlName;
  private final int length;
  private final char category;

  PgType(int oid, int arrayOid, String sqlName, int length, char category) {
    this.oid = oid;
    this.arrayOid = arrayOid;
    this.sqlName = sqlName;
    this.length = length;
    this.category = category;
  }

  public int oid() {
    return oid;
  }

  public int arrayOid() {
    return arrayOid;
  }

  /** As {@code format_type} spells it. */
  public String sqlName() {
    return sqlName;
  }

  /** As {@code pg_type} spells it. */
  public String shortName() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** In bytes, or -1 if that varies. */
  public int length() {
    return length;
  }

  /** Its {@code typcategory}. */
  public char category() {
    return category;
  }

  public boolean isString() {
    return category == 'S';
  }

  public boolean isInteger() {
    return this == INT2 || this == INT4 || this == INT8 || this == OID;
  }
}
