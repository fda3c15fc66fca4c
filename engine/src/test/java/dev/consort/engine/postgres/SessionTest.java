package dev.consort.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Type;
import dev.consort.testing.PostgresCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SessionTest {
  @ParameterizedTest
  @CsvSource({"8, true", "100, false"})
  void theServerPlansNoMergeJoinOnManyColumns(int columns, boolean merges) {
    String declared = each(columns, "c%d int", ", ");
    String equal = each(columns, "a.c%1$d = b.c%1$d", " AND ");
    var url = new PostgresUrl(PostgresCluster.shared().url("postgres"), Map.of());
    try (Session session = new Session(url)) {
      session.enqueue("CREATE TEMP TABLE wide (" + declared + ")");
      session.enqueue("SET LOCAL enable_hashjoin = off; SET LOCAL enable_nestloop = off");
      List<Object> plan = new ArrayList<>();
      session.stream(
          "EXPLAIN SELECT 1 FROM wide a, wide b WHERE " + equal,
          List.of(Type.TEXT),
          row -> plan.add(row[0]));
      assertThat(plan.get(0).toString().startsWith("Merge Join")).isEqualTo(merges);
    }
  }

  private static String each(int columns, String form, String separator) {
    return IntStream.range(0, columns)
        .mapToObj(form::formatted)
        .collect(Collectors.joining(separator));
  }
}
