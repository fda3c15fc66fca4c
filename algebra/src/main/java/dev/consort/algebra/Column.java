package dev.consort.algebra;

import dev.consort.algebra.values.ArrayValue;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A named, typed column. Whether it holds nulls is a statistic, and no part of its definition.
 *
 * @param declared null where the type says all
 */
public record Column(String name, Type type, @Nullable DeclaredType declared) {
  /**
   * The one column of what is declared with none, so that SQL, files and pages can show its row. It
   * is always true, and rules and facts leave it out.
   */
  public static final Column HOLDS = new Column("holds?", Type.BOOL);

  public Column(String name, Type type) {
    this(name, type, null);
  }

  public static List<Type> types(List<Column> columns) {
    return columns.stream().map(Column::type).toList();
  }

  /** Its type as messages and listings name it, such as {@code integer} or {@code text[]}. */
  public String typeName() {
    return declared == null ? type.toString() : declared + (type.isArray() ? "[]" : "");
  }

  /** Its type as PostgreSQL's {@code format_type} names it. */
  public String postgresName() {
    Type plain = type.element();
    DeclaredType.Form form = declared == null ? null : declared.form();
    String length = declared == null || declared.length() == 0 ? "" : "(" + declared.length() + ")";
    String element =
        switch (plain.kind()) {
          case INT ->
              form == DeclaredType.Form.SMALLINT
                  ? "smallint"
                  : form == DeclaredType.Form.INTEGER ? "integer" : "bigint";
          case TEXT ->
              form == DeclaredType.Form.VARCHAR
                  ? "character varying" + length
                  : form == DeclaredType.Form.CHAR ? "character" + length : "text";
          case FLOAT -> "double precision";
          case DECIMAL -> "numeric(" + plain.precision() + "," + plain.scale() + ")";
          case BOOL -> "boolean";
          case TIMESTAMP, TIME -> plain + " without time zone";
          case TIMESTAMPTZ -> "timestamp with time zone";
          case DATE, INTERVAL, REAL, NUMERIC, UUID, BYTEA, ENUM, JSON, JSONB, ARRAY, FOREIGN ->
              plain.toString();
        };
    return element + (type.isArray() ? "[]" : "");
  }

  /** A value of its type as the column holds it, or null if it is past a declared limit. */
  public @Nullable Object limited(Object value) {
    if (declared == null) {
      return value;
    }
    return value instanceof ArrayValue array
        ? ArrayValue.admitting(type, array, declared::admit)
        : declared.admit(value);
  }
}
