package dev.consort.cli.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Checkout;
import dev.consort.cli.Run;
import dev.consort.testing.PostgresCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresExampleTest {
  @TempDir Path folder;

  @Test
  void endsWithTheTableInItsReadme() throws Exception {
    Path shop = Checkout.copy("examples/postgres", folder);
    PostgresCluster cluster = PostgresCluster.shared();
    String database = cluster.createDatabase();
    String url = "postgresql://consort:example@127.0.0.1:" + cluster.port() + "/" + database;
    try (Connection connection = cluster.connect(database);
        Statement admin = connection.createStatement()) {
      admin.execute(Files.readString(shop.resolve("application/setup.sql")));
      Run.in(shop, "--db", url, "sync").succeeded();
      admin.execute(Files.readString(shop.resolve("application/day.sql")));
      assertThat(Run.in(shop, "--db", url, "plan").succeeded())
          .contains("read the log of public.orders", "compared public.category in full");
      Run.in(shop, "--db", url, "refresh").succeeded();

      ResultSet table =
          admin.executeQuery(
              "SELECT string_agg(format(E'| %s | %s | %s |\\n', heading, orders, total), '' ORDER BY heading) FROM consort.revenue");
      table.next();
      assertThat(Files.readString(shop.resolve("README.md")))
          .endsWith("---|\n" + table.getString(1));
      Run.in(shop, "--db", url, "verify").succeeded();
    }
  }

  @Test
  void anErrorQuotesItsLineWithoutThePassword() throws Exception {
    Files.writeString(
        folder.resolve("main.dl"),
        "source s(id: int) from table \"t\" with (database = \"postgresql://me:it's a s3cret@h/d\", captur = 1).");
    assertThat(Run.in(folder, "check").failed()).contains("me:***").doesNotContain("s3cret");
  }
}
