package dev.consort.engine.spark.scalars;

import dev.consort.algebra.Expr;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.evaluation.Evaluator;
import dev.consort.algebra.evaluation.PackedExpressions;
import dev.consort.algebra.evaluation.Scalar;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/**
 * An expression that Spark leaves to the {@link Evaluator}. In SQL it is {@code evaluate('…',
 * struct(…))}: the expression itself, encoded, and the values of its fields in order of column.
 */
public final class JavaFunction implements Function1<Row, @Nullable Object>, Serializable {
  public static final String NAME = "evaluate";

  private static final long serialVersionUID = 2;

  /** Why an expression failed on a value, in a form that survives the way to the driver. */
  public static final class Failed extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Failed(String reason) {
      super(reason, null, false, false);
    }
  }

  private final Expr expression;
  private transient volatile @Nullable Scalar<Row> compiled;

  private JavaFunction(Expr expression) {
    this.expression = expression;
  }

  /**
   * The SQL of an expression in which column <i>n</i> stands for the <i>n</i>th of these values.
   */
  public static String sql(Expr expression, List<String> values) {
    String encoded = PackedExpressions.pack(expression);
    return SparkTypes.cast(
        "%s('%s', struct(%s))".formatted(NAME, encoded, String.join(", ", values)),
        expression.type());
  }

  /** What Spark runs for a call that {@link #sql} wrote. */
  public static Expression resolve(List<Expression> arguments) {
    Expr expression = PackedExpressions.unpack(arguments.get(0).toString());
    return new ScalaUDF(
        new JavaFunction(expression),
        SparkTypes.of(expression.type()),
        CollectionConverters.asScala(arguments.subList(1, 2)).toSeq(),
        scala.collection.immutable.List$.MODULE$.empty(),
        Option.empty(),
        Option.apply(NAME),
        /* nullable= */ true,
        /* udfDeterministic= */ true);
  }

  @Override
  public @Nullable Object apply(Row values) {
    Scalar<Row> scalar = compiled;
    if (scalar == null) {
      scalar =
          Evaluator.compile(
              expression, field -> row -> SparkTypes.read(row.get(field.column()), field.type()));
      compiled = scalar;
    }
    try {
      return SparkTypes.written(scalar.of(values));
    } catch (ConsortException failure) {
      throw new Failed(failure.problems().get(0).message());
    }
  }

  /** Spark reuses work between parts of a plan that are equal. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JavaFunction function && expression.equals(function.expression);
  }

  @Override
  public int hashCode() {
    return expression.hashCode();
  }
}
