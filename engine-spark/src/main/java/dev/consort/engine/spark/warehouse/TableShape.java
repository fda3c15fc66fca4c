package dev.consort.engine.spark.warehouse;

import dev.consort.algebra.Type;
import dev.consort.engine.spark.scalars.SparkTypes;
import dev.consort.engine.sql.Select;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** A table's columns. In its files they are {@code c0}, {@code c1} … {@code w}, numbered from 1. */
public record TableShape(List<Type> types, boolean hasTally) {
  private static final String TALLIED = " tally";

  public static TableShape parse(String text) {
    String[] types = text.replace(TALLIED, "").split(" ", -1);
    return new TableShape(Stream.of(types).map(Type::parse).toList(), text.endsWith(TALLIED));
  }

  public int width() {
    return types.size() + (hasTally ? 1 : 0);
  }

  public String name(int column) {
    return column < types.size() ? Select.column(column) : Select.TALLY;
  }

  public List<String> names() {
    return IntStream.range(0, width()).mapToObj(this::name).toList();
  }

  public Type type(int column) {
    return column < types.size() ? types.get(column) : Type.INT;
  }

  /** Its first columns under some names, or all under their own if no names are given. */
  Schema schema(List<String> names) {
    return new Schema(
        IntStream.range(0, names.isEmpty() ? width() : names.size())
            .mapToObj(
                column ->
                    Types.NestedField.optional(
                        column + 1,
                        names.isEmpty() ? name(column) : names.get(column),
                        stored(column)))
            .toList());
  }

  org.apache.iceberg.types.Type stored(int column) {
    Type type = type(column);
    return switch (type.kind()) {
      case TEXT, INTERVAL -> Types.StringType.get();
      case INT -> Types.LongType.get();
      case FLOAT -> Types.DoubleType.get();
      case DECIMAL -> Types.DecimalType.of(type.precision(), type.scale());
      case BOOL -> Types.BooleanType.get();
      case DATE -> Types.DateType.get();
      case TIMESTAMP -> Types.TimestampType.withoutZone();
      default -> throw SparkTypes.unsupported(type);
    };
  }

  @Override
  public String toString() {
    return types.stream()
        .map(Type::toString)
        .collect(Collectors.joining(" ", "", hasTally ? TALLIED : ""));
  }
}
