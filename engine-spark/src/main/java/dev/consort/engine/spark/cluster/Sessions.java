package dev.consort.engine.spark.cluster;

import dev.consort.algebra.evaluation.TextOperations;
import dev.consort.engine.spark.scalars.JavaFunction;
import dev.consort.engine.spark.warehouse.DataFileWriter;
import dev.consort.engine.spark.warehouse.LocalFiles;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import scala.jdk.javaapi.CollectionConverters;

/** Two sessions of Spark SQL that give the same answers: one for a few rows, one for many. */
public final class Sessions {
  /** The function that gives the rows of the table that its argument names. */
  public static final String ROWS_OF = "rows_of";

  /** The function that gives {@link TextOperations#pieces}. */
  public static final String PIECES = "pieces";

  private static final String RULES = "org.apache.spark.sql.catalyst.optimizer.";

  /** Results depend on these, so no option overrides them. */
  private static final Map<String, String> MEANING =
      Map.ofEntries(
          Map.entry("spark.sql.ansi.enabled", "true"),
          Map.entry("spark.sql.ansi.doubleQuotedIdentifiers", "true"),
          Map.entry("spark.sql.decimalOperations.allowPrecisionLoss", "false"),
          Map.entry("spark.sql.session.timeZone", "UTC"),
          Map.entry("spark.sql.datetime.java8API.enabled", "true"),
          Map.entry("spark.sql.variable.substitute", "false"),
          Map.entry("spark.sql.lateralColumnAlias.enableImplicitResolution", "false"),
          Map.entry("spark.sql.files.ignoreMissingFiles", "false"),
          Map.entry("spark.sql.files.ignoreCorruptFiles", "false"),
          Map.entry("spark.sql.parquet.fieldId.write.enabled", "true"),
          // Parquet's statistics leave NaN out, and the warehouse has already chosen the files.
          Map.entry("spark.sql.parquet.filterPushdown", "false"),
          // Each of these would evaluate a call on other rows, or not at all, and so move a
          // failure.
          Map.entry("spark.sql.subexpressionElimination.enabled", "false"),
          Map.entry("spark.sql.constraintPropagation.enabled", "false"),
          Map.entry(
              "spark.sql.optimizer.excludedRules",
              Stream.of(
                      "NullPropagation",
                      "PushFoldableIntoBranches",
                      "SimplifyBinaryComparison",
                      "SimplifyConditionals")
                  .map(RULES::concat)
                  .collect(Collectors.joining(","))));

  /** One task does all, with no shuffle and no code to compile. */
  private static final Map<String, String> FOR_FEW =
      Map.of(
          "spark.sql.adaptive.enabled", "false",
          "spark.sql.codegen.wholeStage", "false",
          "spark.sql.codegen.factoryMode", "NO_CODEGEN",
          "spark.sql.shuffle.partitions", "1",
          "spark.sql.autoBroadcastJoinThreshold", "-1",
          "spark.sql.maxSinglePartitionBytes", String.valueOf(Long.MAX_VALUE));

  /** The user's options override these. */
  private static final Map<String, String> FOR_MANY =
      Map.of(
          "spark.sql.autoBroadcastJoinThreshold",
          "32m",
          "spark.sql.files.maxRecordsPerFile",
          String.valueOf(DataFileWriter.MOST_ROWS),
          "spark.sql.files.maxPartitionBytes",
          "32m",
          "spark.sql.parquet.compression.codec",
          "zstd",
          // Read on other threads, bytes would be missing from the tasks' metrics.
          "parquet.hadoop.vectored.io.enabled",
          "false",
          "mapreduce.fileoutputcommitter.marksuccessfuljobs",
          "false");

  private final SparkSession few;
  private final SparkSession many;

  /** The tables of the query that a thread is having analysed. */
  private static final ThreadLocal<Map<String, LogicalPlan>> TABLES = new ThreadLocal<>();

  Sessions(SparkContext context) {
    SparkSession first = new SparkSession(context);
    few = prepare(first);
    FOR_FEW.forEach(few.conf()::set);
    many = prepare(first.newSession());
    FOR_MANY.forEach((name, value) -> many.conf().set(name, context.getConf().get(name, value)));
  }

  public SparkSession of(boolean fewRows) {
    return fewRows ? few : many;
  }

  /** Tables are named through a function, since making a view takes as long as a small query. */
  public Dataset<Row> query(boolean fewRows, String sql, Map<String, LogicalPlan> tables) {
    TABLES.set(tables);
    try {
      return of(fewRows).sql(sql);
    } finally {
      TABLES.remove();
    }
  }

  private static SparkSession prepare(SparkSession session) {
    MEANING.forEach(session.conf()::set);
    LocalFiles.SETTINGS.forEach(session.conf()::set);
    session
        .udf()
        .register(
            PIECES,
            (UDF2<String, String, List<String>>) TextOperations::pieces,
            DataTypes.createArrayType(DataTypes.StringType));
    session
        .sessionState()
        .functionRegistry()
        .createOrReplaceTempFunction(
            JavaFunction.NAME,
            arguments -> JavaFunction.resolve(CollectionConverters.asJava(arguments)),
            "java_udf");
    session
        .sessionState()
        .tableFunctionRegistry()
        .createOrReplaceTempFunction(
            ROWS_OF,
            arguments -> TABLES.get().get(CollectionConverters.asJava(arguments).get(0).toString()),
            "java_udf");
    return session;
  }
}
