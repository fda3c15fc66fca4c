package dev.consort.engine.spark.cluster;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.values.RaisedFailures;
import dev.consort.algebra.values.ValueFailure;
import dev.consort.engine.spark.scalars.JavaFunction;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.spark.SparkThrowable;
import org.jspecify.annotations.Nullable;

/** Calls into Spark, Iceberg and Hadoop, and turns their failures into problems. */
public final class Guard {
  private Guard() {}

  /** Work that gives nothing. */
  public interface Action {
    void run() throws IOException;
  }

  public static void run(Action action) {
    call(
        () -> {
          action.run();
          return true;
        });
  }

  /** Those libraries find their classes through the thread, whose loader may not have them. */
  public static <T> T call(Callable<T> work) {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(Guard.class.getClassLoader());
    try {
      return work.call();
    } catch (ConsortException problem) {
      throw problem;
    } catch (Exception failure) {
      throw new ConsortException(List.of(explain(failure)), failure);
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  private static Problem explain(Throwable failure) {
    Throwable last = failure;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      String reason = cause instanceof JavaFunction.Failed ? cause.getMessage() : overflow(cause);
      if (reason != null) {
        return RaisedFailures.problem(reason);
      }
      last = cause;
    }
    String message = Objects.toString(last.getMessage(), last.toString());
    return Problem.of(
        Problem.Category.DATABASE, "Spark failed: " + message.lines().findFirst().orElse(""));
  }

  /** Sums are Spark's own, and so are their failures. */
  private static @Nullable String overflow(Throwable cause) {
    String condition =
        cause instanceof SparkThrowable error ? String.valueOf(error.getCondition()) : "";
    if (condition.startsWith("NUMERIC_VALUE_OUT_OF_RANGE")) {
      return ValueFailure.DECIMAL_RANGE.message();
    } else if (condition.equals("ARITHMETIC_OVERFLOW") || condition.equals("CAST_OVERFLOW")) {
      return String.valueOf(cause.getMessage()).contains("sum of decimals")
          ? ValueFailure.DECIMAL_RANGE.message()
          : ValueFailure.INT_RANGE.message();
    }
    return null;
  }
}
