package dev.consort.engine.spark.scalars;

import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.values.Infinite;
import dev.consort.algebra.values.Interval;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** The algebra's types as Spark's. */
public final class SparkTypes {
  private SparkTypes() {}

  public static DataType of(Type type) {
    return switch (type.kind()) {
      case TEXT -> DataTypes.StringType;
      case INT -> DataTypes.LongType;
      case FLOAT -> DataTypes.DoubleType;
      case DECIMAL -> DataTypes.createDecimalType(type.precision(), type.scale());
      case BOOL -> DataTypes.BooleanType;
      case DATE -> DataTypes.DateType;
      case TIMESTAMP -> DataTypes.TimestampNTZType;
      case INTERVAL -> org.apache.spark.sql.types.StringType.apply("UTF8_LCASE");
      default -> throw unsupported(type);
    };
  }

  /** The type that a file keeps such values as. */
  public static Type stored(Type type) {
    return type.equals(Type.INTERVAL) ? Type.TEXT : type;
  }

  public static String cast(String value, Type type) {
    return "CAST(" + value + " AS " + of(type).sql() + ")";
  }

  /** A value of Spark's as the evaluator expects it. */
  public static @Nullable Object read(@Nullable Object value, Type type) {
    if (value == null) {
      return null;
    }
    return switch (type.kind()) {
      case INT -> ((Number) value).longValue();
      case FLOAT -> (Double) value + 0.0;
      case DECIMAL -> ((BigDecimal) value).setScale(type.scale(), RoundingMode.UNNECESSARY);
      case INTERVAL -> IntervalText.decode((String) value);
      case TEXT,
          BOOL,
          DATE,
          TIMESTAMP,
          REAL,
          NUMERIC,
          TIMESTAMPTZ,
          TIME,
          UUID,
          BYTEA,
          ENUM,
          JSON,
          JSONB,
          ARRAY,
          FOREIGN ->
          value;
    };
  }

  /** A value of the evaluator's as Spark holds it. */
  public static @Nullable Object written(@Nullable Object value) {
    requireFinite(value);
    return value instanceof Interval span ? IntervalText.encode(span) : value;
  }

  public static void requireFinite(@Nullable Object value) {
    if (Infinite.of(value) != null) {
      throw Problem.of(
              Problem.Category.UNSUPPORTED,
              "infinite dates and timestamps are not supported on Spark")
          .withHelp("write null or a far date instead, or run the project on another engine")
          .exception();
    }
  }

  /** The refusal of a type that Spark has no columns of. */
  public static ConsortException unsupported(Type type) {
    return Problem.of(
            Problem.Category.UNSUPPORTED, "the type " + type + " is not supported on Spark")
        .withHelp("declare the column as text, or run the project on another engine")
        .exception();
  }
}
