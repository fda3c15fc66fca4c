package dev.consort.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.testing.PostgresCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresUrlTest {
  private static final Map<String, String> DEFAULTS =
      Map.of("PGHOST", "db.example", "PGPORT", "6000", "PGUSER", "ann");

  @Test
  void whatIsLeftOutComesFromTheEnvironment() {
    Map.of(
            "postgresql://", "ann@db.example:6000/ann",
            "postgres://bob:se@cret@[::1]:7/a%20b+c", "bob@[::1]:7/a b+c",
            "postgresql://a,b:2/shop?user=eve@home&password=secret", "eve@home@a:6000,b:2/shop",
            "postgresql://:7", "ann@db.example:7/ann",
            "postgresql:///d?host=::1,/run/pg&port=1,2", "ann@[::1]:1,%2Frun%2Fpg:2/d",
            "postgresql:///shop?host=h&port=1&sslmode=require", "ann@h:1/shop")
        .forEach(
            (url, shown) ->
                assertThat(new PostgresUrl(url, DEFAULTS)).hasToString("postgresql://" + shown));
  }

  @Test
  void aMistakeIsRefusedWithoutShowingAPassword() {
    for (String rest :
        List.of(
            "u:12/secret@h/d",
            "u:12?secret=1@h/d",
            "u:secret%@h/d",
            "u:secret/d",
            "h/d?password=a&secret=1",
            "h/d?port=1,2",
            "h/d?target_session_attrs=secret",
            "h:99999/d")) {
      assertThatThrownBy(() -> new PostgresUrl("postgresql://" + rest, Map.of()))
          .hasMessageContaining("the database URL is not valid")
          .hasMessageNotContaining("secret");
    }
    assertThatThrownBy(() -> new PostgresUrl("postgresql://h/d?ssl_mode=require", Map.of()))
        .hasMessageContaining("`ssl_mode`");
  }

  @Test
  void thePasswordComesFromTheEnvironmentOrPgpass(@TempDir Path home) throws Exception {
    PostgresCluster cluster = PostgresCluster.shared();
    String url = "postgresql://postgres@127.0.0.1:" + cluster.port() + "/postgres";
    Files.writeString(
        home.resolve(".pgpass"), "*:*:*:other:x\n*:*:*:postgres:" + cluster.password());
    for (var environment :
        List.of(Map.of("PGPASSWORD", cluster.password()), Map.of("HOME", home.toString()))) {
      try (Connection connection = new PostgresUrl(url, environment).connect(Map.of())) {
        assertThat(connection.isValid(10)).isTrue();
      }
    }
  }
}
