package dev.consort.project.views;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.project.Change;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What the binder spells out with other constructs, which {@link ViewsTest} runs on each engine.
 */
class RewrittenViewsTest {
  @ParameterizedTest
  @ValueSource(strings = {"rewrites", "recursion", "statements", "series"})
  void eachConstruct(String topic, @TempDir Path folder) throws IOException, SQLException {
    ViewsTest.followTopic(topic, folder, Twins.anyDatabase());
  }

  @Test
  void badArgumentsAreErrorsAsInPostgres(@TempDir Path folder) throws IOException, SQLException {
    try (Twins twins = new Twins(folder, Twins.anyDatabase(), SmallTables.SOURCES, "")) {
      twins.change(List.of(Change.insert("a", 0, 1, "NaN", 1, 1.0, LocalDate.EPOCH)));
      for (String value :
          List.of(
              "width_bucket(price, 0, 2, k::int)",
              "width_bucket(price, x, 1, 2)",
              "width_bucket(s::float8, 0, 2, 2)",
              "width_bucket(f, 0, 'Infinity'::float8, 2)",
              "date_bin(k * interval '1 day', day::timestamp, timestamp '2001-01-01')",
              "date_bin(x * interval '1 month', day::timestamp, timestamp '2001-01-01')",
              "make_timestamp(2024, 1, 1, 24, x::int, 0)",
              "generate_series(1, 2, k)",
              "generate_series(day::timestamp, day::timestamp, k * interval '1 day')")) {
        String query = "SELECT " + value + " FROM a";
        String expected =
            catchThrowable(() -> twins.execute(query)).getMessage().split(": |\n", -1)[1];
        assertThatThrownBy(() -> twins.compareQuery(query))
            .isInstanceOf(ConsortException.class)
            .hasMessageContaining(expected);
      }
    }
  }
}
