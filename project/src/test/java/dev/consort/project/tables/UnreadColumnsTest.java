package dev.consort.project.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.project.tables.Shop.Home;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A declared column that no rule or view reads stops nothing. */
class UnreadColumnsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"MEMORY,", "SAME_DATABASE,triggers", "MEMORY,replication"})
  void itMayHoldAnythingAndBeDroppedUntilSomethingReadsIt(Home home, String capture)
      throws Exception {
    try (var shop = Shop.logical(folder, home)) {
      shop.owning(
          "CREATE TABLE orders (id int PRIMARY KEY, due date, item text); INSERT INTO orders VALUES (1, '2030-01-01', 'tea')");
      String[] options =
          capture == null ? new String[0] : new String[] {"capture = \"" + capture + "\""};
      shop.rules(shop.source("orders(due: date, id: int, item: text)", "orders", options));
      Path views = folder.resolve("views.sql");
      String sold = "create view sold as select item, max(id) as last from orders group by item;";
      String late = "create view late as select id from orders where due > date '2029-01-01';";
      Files.writeString(views, sold);
      shop.project.sync();

      change(shop, "INSERT INTO orders VALUES (2, '10000-01-01', 'jam')");
      change(shop, "UPDATE orders SET id = 3 WHERE id = 2");
      assertThat(shop.rows("sold")).containsExactly("[jam, 3]", "[tea, 1]");
      assertThat(shop.rows("orders")).containsExactly("[2030-01-01, 1, tea]", "[null, 3, jam]");
      assertThat(shop.status("orders").notes())
          .singleElement()
          .asString()
          .contains("do not fit date", "`due`");
      assertThat(shop.status("orders").comparedInFull()).isEmpty();
      assertThat(shop.project.verifySources((relation, change) -> {})).isTrue();

      Files.writeString(views, sold + late);
      assertThatThrownBy(shop.project::sync)
          .hasMessageContaining("10000-01-01 in the column `due`");

      change(shop, "ALTER TABLE orders DROP due; INSERT INTO orders VALUES (4, 'tea')");
      change(shop, "DELETE FROM orders WHERE id = 3");
      assertThat(shop.rows("orders")).containsExactly("[null, 1, tea]", "[null, 4, tea]");
      assertThat(shop.status("orders").notes())
          .singleElement()
          .asString()
          .contains("has no column `due`");
      assertThatThrownBy(shop.project::sync).hasMessageContaining("has no column `due`");

      shop.sql("ALTER TABLE orders ADD due date DEFAULT '2031-01-01'");
      shop.project.sync();
      assertThat(shop.rows("late")).containsExactly("[1]", "[4]");
      assertThat(shop.status("orders").notes()).isEmpty();
    }
  }

  private static void change(Shop shop, String statement) {
    shop.sql(statement);
    shop.refresh();
  }
}
