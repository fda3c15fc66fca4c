package dev.consort.engine.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.engine.Engine;
import dev.consort.engine.Engines;
import dev.consort.engine.Transaction;
import dev.consort.engine.Workers;
import dev.consort.project.Answer;
import dev.consort.project.Project;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With {@code held_rows=0}, a few rows take the path that many do. */
class FilesTest {
  @TempDir Path root;

  @Test
  void aChangeNeitherReadsNorRewritesTheFilesOfOtherDays() throws IOException {
    try (var shop = new Shop(root, "&held_rows=0")) {
      shop.write(
          "views.sql",
          "CREATE VIEW total AS SELECT day, sum(amount) AS sum, max(amount) AS most FROM sale GROUP BY day;");
      shop.day(1, 5, 5, "");
      shop.project.sync();
      Set<String> first = shop.filesOf("sale");
      shop.day(2, 7, 7, 7, 9);
      shop.project.sync(Shop.INCREMENTAL);

      Path hidden = Path.of(first.iterator().next().substring("file:".length()));
      Files.move(hidden, root.resolve("aside"));
      shop.day(2, 7, 1);
      shop.project.sync(Shop.INCREMENTAL);
      Files.move(root.resolve("aside"), hidden);

      assertThat(shop.filesOf("sale")).containsAll(first);
      assertThat(shop.rows("total")).containsExactly("[1, 10, 5]", "[2, 8, 7]");
      assertThat(shop.readFromOutside("sale"))
          .containsExactlyInAnyOrder(
              "day=1 amount=5",
              "day=1 amount=5",
              "day=1 amount=null",
              "day=2 amount=7",
              "day=2 amount=1");
      assertThat(shop.readFromOutside("total"))
          .containsExactlyInAnyOrder("day=1 sum=10 most=5", "day=2 sum=8 most=7");

      // Null matches null only if the executors' word that there is one has been heard.
      shop.day(1, 5, 5);
      assertThat(shop.project.sync(Shop.INCREMENTAL).relation("sale").deleted()).isEqualTo(1);
      assertThat(shop.rows("sale")).hasSize(4);
    }
  }

  @Test
  void aFileWhoseFlagsRuleItOutIsNotRead() throws IOException {
    try (var shop = new Shop(root, "&held_rows=0")) {
      shop.write("shop.dl", "source sale(day: int, amount: bool) from \"*.csv\".");
      shop.day(1, false, "");
      shop.project.sync();
      Path hidden = Path.of(shop.filesOf("sale").iterator().next().substring("file:".length()));
      shop.day(2, true, false, "");
      shop.project.sync(Shop.INCREMENTAL);
      shop.day(3, true);
      shop.project.sync(Shop.INCREMENTAL);
      assertThat(days(shop, "NOT amount")).containsExactly(1L, 2L);
      assertThat(days(shop, "amount IS NOT TRUE")).containsExactly(1L, 1L, 2L, 2L);

      Files.delete(hidden);

      assertThat(days(shop, "amount")).containsExactly(2L, 3L);
    }
  }

  private static List<Object> days(Shop shop, String condition) {
    try (Answer answer =
        shop.project.query("SELECT day FROM sale WHERE " + condition + " ORDER BY 1")) {
      return answer.rows().stream().map(row -> row.get(0)).toList();
    }
  }

  @Test
  void aFaultThatAnExecutorMeetsIsReportedAsAnywhereElse() throws IOException {
    try (var shop = new Shop(root, "&held_rows=0");
        Project embedded = Project.open(shop.folder, Settings.DEFAULT)) {
      shop.day(1, 5);
      shop.day(2, 7, 1.5);
      Throwable expected = org.assertj.core.api.Assertions.catchThrowable(embedded::sync);
      assertThatThrownBy(shop.project::sync)
          .hasMessageStartingWith("2.csv:3:3: ")
          .hasMessage(expected.getMessage());
      assertThat(shop.filesUnder("data")).isEmpty();
    }
  }

  @Test
  void executorsLoadWhatTheyCanReadAndSmallFilesAreMerged() throws IOException {
    record Quotient(long value) implements Workers.Batch {
      @Override
      public long bytes() {
        return 1;
      }

      @Override
      public void read(Consumer<Object[]> rows) {
        rows.accept(
            new Object[] {(long) org.apache.spark.TaskContext.get().attemptNumber() + 12 / value});
      }
    }
    try (var shop = new Shop(root, "&held_rows=0");
        Engine engine =
            Engines.open(new Engines.Address(shop.settings.database(), "consort", root, "local"));
        Transaction transaction = engine.write()) {
      Table table = Table.rows("number");
      List<Type> types = List.of(Type.INT);
      transaction.run(List.of(new Step.Compute(table, Query.copies(types, List.of()))));
      for (long value = 0; value <= 12; value++) {
        assertThat(
                transaction
                    .workers()
                    .orElseThrow()
                    .load(table, types, List.of(new Quotient(value)))
                    .left())
            .isEqualTo(value == 0 ? List.of(0) : List.of());
      }
      transaction.commit();
      assertThat(
              Shop.read(shop.table("number"), shop.table("number").currentSnapshot().snapshotId()))
          .hasSize(12);
      assertThat(shop.filesUnder("data")).hasSameSizeAs(shop.filesOf("number")).hasSizeLessThan(8);
    }
  }
}
