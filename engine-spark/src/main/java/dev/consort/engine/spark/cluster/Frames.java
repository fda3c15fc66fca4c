package dev.consort.engine.spark.cluster;

import dev.consort.algebra.Type;
import dev.consort.engine.spark.scalars.SparkTypes;
import dev.consort.engine.spark.warehouse.TableRows;
import dev.consort.engine.spark.warehouse.TableShape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.CallSite;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Map$;

/** Turns rows into Spark's data frames, and frames into files. */
public final class Frames {
  /** The column in which a row names its file. */
  public static final String FILE = "file";

  private Frames() {}

  /** The rows that the driver holds. */
  public static Dataset<Row> ofHeld(SparkSession session, TableRows rows) {
    List<Row> held = rows.held().stream().map(RowFactory::create).toList();
    return session.createDataFrame(held, schema(rows.shape(), UnaryOperator.identity()));
  }

  /** The rows of the files, each followed by {@link #FILE}. */
  public static Dataset<Row> withFileNames(SparkSession session, TableRows rows) {
    TableShape shape = rows.shape();
    Stream<String> columns =
        IntStream.range(0, shape.width())
            .mapToObj(
                column ->
                    SparkTypes.cast(shape.name(column), shape.type(column))
                        + " AS "
                        + shape.name(column));
    var files =
        new HadoopFsRelation(
            new KnownFiles(rows),
            new StructType(),
            schema(shape, SparkTypes::stored),
            Option.empty(),
            new ParquetFileFormat(),
            Map$.MODULE$.empty(),
            session);
    return session
        .baseRelationToDataFrame(files)
        .selectExpr(
            Stream.concat(columns, Stream.of("_metadata.file_name AS " + FILE))
                .toArray(String[]::new));
  }

  public static Dataset<Row> of(SparkSession session, TableRows rows) {
    if (rows.files().isEmpty()) {
      return ofHeld(session, rows);
    }
    Dataset<Row> filed = withFileNames(session, rows).drop(FILE);
    return rows.held().isEmpty() ? filed : filed.union(ofHeld(session, rows));
  }

  /** Has the executors write a frame into a new folder, with the numbers that Iceberg reads by. */
  public static void write(Dataset<Row> frame, TableShape shape, String folder) {
    List<org.apache.spark.sql.Column> columns = new ArrayList<>();
    for (int column = 0; column < shape.width(); column++) {
      Metadata number = new MetadataBuilder().putLong("parquet.field.id", column + 1L).build();
      DataType type = SparkTypes.of(SparkTypes.stored(shape.type(column)));
      columns.add(functions.col(shape.name(column)).cast(type).as(shape.name(column), number));
    }
    frame.select(columns.toArray(org.apache.spark.sql.Column[]::new)).write().parquet(folder);
  }

  private static @Nullable Object[] values(Row row) {
    @Nullable Object[] values = new Object[row.size()];
    for (int column = 0; column < values.length; column++) {
      values[column] = row.get(column);
    }
    return values;
  }

  private static StructType schema(TableShape shape, UnaryOperator<Type> as) {
    var schema = new StructType();
    for (int column = 0; column < shape.width(); column++) {
      schema = schema.add(shape.name(column), SparkTypes.of(as.apply(shape.type(column))));
    }
    return schema;
  }

  /** The first rows, without the listeners and descriptions that double the cost of a small job. */
  public static List<@Nullable Object[]> first(Dataset<Row> frame, int most) {
    return underSettings(
        frame,
        () -> {
          var convert = CatalystTypeConverters.createToScalaConverter(frame.schema());
          return Stream.of(frame.queryExecution().executedPlan().executeTake(most))
              .map(row -> values((Row) convert.apply(row)))
              .toList();
        });
  }

  /** Brings rows to the driver one partition at a time. The consumer's failures pass unchanged. */
  public static void stream(Dataset<Row> frame, Consumer<@Nullable Object[]> rows) {
    var unused =
        underSettings(
            frame,
            () -> {
              var convert = CatalystTypeConverters.createToScalaConverter(frame.schema());
              var results =
                  Guard.call(() -> frame.queryExecution().executedPlan().executeToIterator());
              while (Guard.call(results::hasNext)) {
                rows.accept(values((Row) convert.apply(results.next())));
              }
              return true;
            });
  }

  /** Jobs that Spark starts outside an action would not see the session's settings. */
  private static <T> T underSettings(Dataset<Row> frame, Supplier<T> work) {
    var session = (SparkSession) frame.sparkSession();
    // Spark would otherwise walk the stack for every operator.
    session.sparkContext().setCallSite(new CallSite("Consort", "Consort"));
    try {
      return session.withActive(() -> SQLExecution.withSQLConfPropagated(session, work::get));
    } finally {
      session.sparkContext().clearCallSite();
    }
  }
}
