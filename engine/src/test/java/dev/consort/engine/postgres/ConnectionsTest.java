package dev.consort.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.engine.Engines;
import dev.consort.engine.Transaction;
import dev.consort.testing.PostgresCluster;
import dev.consort.testing.Programs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Connects as libpq would, to a primary without TLS and a standby with TLS and a Unix socket. */
class ConnectionsTest {
  private static final String USES_TLS = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()";

  @TempDir static Path home;
  private static PostgresCluster primary;
  private static PostgresCluster standby;

  @BeforeAll
  static void start() throws Exception {
    primary = PostgresCluster.shared();
    standby = PostgresCluster.start(List.of("fsync=off"));
    Path data = standby.folder().resolve("data");
    for (String name : List.of("server", "other")) {
      Path key = data.resolve(name + ".key");
      String openssl = Programs.require("apt-get install openssl", "openssl").toString();
      standby.run(
          openssl,
          "req",
          "-x509",
          "-nodes",
          "-newkey",
          "ec",
          "-pkeyopt",
          "ec_paramgen_curve:P-256",
          "-subj",
          "/CN=localhost",
          "-keyout",
          key.toString(),
          "-out",
          certificate(name));
    }
    Files.createFile(data.resolve("standby.signal"));
    String options = "-c ssl=on -k " + standby.folder();
    standby.run("pg_ctl", "restart", "--pgdata=data", "--log=server.log", "--options=" + options);
    Files.writeString(
        home.resolve(".pgpass"),
        "127.0.0.1:%d:*:*:%s\n127.0.0.1:%3$d:*:*:%4$s\nlocalhost:%3$d:*:*:%4$s\n"
            .formatted(primary.port(), primary.password(), standby.port(), standby.password()));
  }

  @AfterAll
  static void stop() {
    if (standby != null) {
      standby.close();
    }
  }

  @Test
  void aRootCertificateThatIsNamedIsAlwaysChecked() throws SQLException {
    for (String mode : List.of("prefer", "require", "verify-ca", "verify-full")) {
      String url = "localhost:" + standby.port() + "/?sslmode=" + mode + "&sslrootcert=";
      assertThat(ask(url + certificate("server"), USES_TLS)).as(mode).isEqualTo("t");
      assertRefused(url + certificate("other"), "SSL error");
      assertRefused(url + certificate("missing"), "missing.crt");
    }
    assertThat(ask(at(standby) + "/?sslmode=require", USES_TLS)).isEqualTo("t");
    assertThat(ask(at(primary) + "/?sslrootcert=" + certificate("other"), USES_TLS)).isEqualTo("f");
    assertRefused(
        at(standby) + "/?sslmode=verify-full&sslrootcert=" + certificate("server"), "hostname");
  }

  @Test
  void aCertificateForAnotherHostIsRefusedWithoutTheDriversLog() {
    var logged = new ByteArrayOutputStream();
    var console = new StreamHandler(logged, new SimpleFormatter());
    Logger driver = Logger.getLogger("org.postgresql");
    driver.addHandler(console);
    try {
      assertRefused(
          at(standby) + "/?sslmode=verify-full&sslrootcert=" + certificate("server"),
          "hostname 127.0.0.1");
    } finally {
      driver.removeHandler(console);
      console.close();
    }
    assertThat(logged.toString(StandardCharsets.UTF_8)).isEmpty();
  }

  @Test
  void requiringTlsChecksTheRootCertificateInTheHome(@TempDir Path other) throws Exception {
    Files.copy(
        Path.of(certificate("other")),
        Files.createDirectory(other.resolve(".postgresql")).resolve("root.crt"));
    var url =
        new PostgresUrl(
            standby.url("postgres") + "?sslmode=require", Map.of("HOME", other.toString()));
    assertThatThrownBy(() -> url.connect(Map.of())).hasMessageContaining("SSL error");
  }

  @Test
  void theSystemsRootsAcceptNoSelfSignedServerAndNoWeakerMode() {
    assertRefused("localhost:" + standby.port() + "/?sslrootcert=system", "SSL error");
    assertRefused(at(primary) + "/?sslrootcert=system", "does not support SSL");
    assertRefused(at(standby) + "/?sslrootcert=system&sslmode=require", "too weak");
    assertRefused(at(standby) + "/?sslrootcert=system&sslcert=mine.crt", "client certificate");
  }

  @Test
  void aCheckThatCannotBeMadeIsNotIgnored() {
    var url = new PostgresUrl(standby.url("postgres"), Map.of("PGSSLCRL", "revoked.crl"));
    assertThatThrownBy(() -> url.connect(Map.of())).hasMessageContaining("PGSSLCRL");
    assertRefused(at(primary) + "/?gssencmode=require", "GSS");
  }

  @Test
  void eachHostIsTriedWithItsOwnPasswordUntilOneIsOfTheKindWanted() throws Exception {
    String port = "SELECT current_setting('port')";
    String option = "/?target_session_attrs=";
    for (String kind : List.of("read-only", "standby", "prefer-standby")) {
      assertThat(ask(at(primary) + "," + at(standby) + option + kind, port))
          .isEqualTo("" + standby.port());
    }
    for (String kind : List.of("read-write", "primary")) {
      assertThat(ask(at(standby) + "," + at(primary) + option + kind, port))
          .isEqualTo("" + primary.port());
    }
    assertThat(ask(at(standby) + "," + at(primary) + "/", port)).isEqualTo("" + standby.port());
    assertThat(ask(at(primary) + option + "prefer-standby", port)).isEqualTo("" + primary.port());
    assertRefused(at(primary) + option + "read-only", "not `read-only`");

    String readOnly = "&options=-c%20default_transaction_read_only=on";
    assertThat(ask(at(primary) + option + "primary" + readOnly, port)).isNotEmpty();
    assertRefused(at(primary) + option + "read-write" + readOnly, "not `read-write`");

    String down = URLEncoder.encode(home.toString(), StandardCharsets.UTF_8);
    assertThat(ask(down + "," + at(primary) + "/", port)).isEqualTo("" + primary.port());
    assertRefused(down + "," + at(standby) + option + "primary", at(standby) + ": the server");
    assertRefused(
        at(standby) + "," + at(primary) + "/?password=" + primary.password(),
        "password authentication failed");
  }

  @Test
  void aFolderIsAUnixSocketsAndNeedsNoTls() throws SQLException {
    String folder = standby.folder().toString();
    for (String url :
        List.of(
            "/?sslmode=require&host=" + folder + "&port=" + standby.port(),
            URLEncoder.encode(folder, StandardCharsets.UTF_8) + ":" + standby.port() + "/")) {
      assertThat(ask(url, "SELECT inet_client_addr() IS NULL")).isEqualTo("t");
    }
    assertRefused("/?host=" + home, "No such file");
  }

  @Test
  void theServerNeedNotKnowTheJvmsTimeZone() throws Throwable {
    inZoneThatPostgresLacks(() -> assertThat(ask(at(primary) + "/", "SELECT 1")).isEqualTo("1"));
  }

  @Test
  void aPoolInSessionModeMayHandOnAUsedConnection() throws Throwable {
    String database = primary.createDatabase();
    int port;
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = socket.getLocalPort();
    }
    Process pool = startPool(port);
    try {
      String url = primary.url(database).replace(":" + primary.port(), ":" + port);
      try (Connection earlier = await(url);
          Statement statement = earlier.createStatement()) {
        statement.execute("CREATE TEMP TABLE t AS SELECT 1");
      }
      for (int client = 0; client < 2; client++) {
        inZoneThatPostgresLacks(
            () -> {
              try (var engine = new PostgresEngine(new Engines.Address(url, "consort", home, "a"));
                  Transaction write = engine.write()) {
                write.store(Map.of("key", "value"));
                write.commit();
              }
            });
      }
    } finally {
      pool.destroyForcibly().waitFor();
    }
  }

  private static Process startPool(int port) throws IOException {
    Path folder = primary.folder();
    Files.writeString(folder.resolve("users"), "\"postgres\" \"" + primary.password() + "\"\n");
    Files.writeString(
        folder.resolve("pool.ini"),
        """
        [databases]
        * = host=127.0.0.1 port=%d
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = %d
        unix_socket_dir =
        auth_type = scram-sha-256
        auth_file = users
        pool_mode = session
        default_pool_size = 1
        """
            .formatted(primary.port(), port));
    Path program =
        Programs.require("apt-get install pgbouncer", "pgbouncer", "/usr/sbin/pgbouncer");
    return primary.command(program.toString(), "pool.ini").redirectError(Redirect.DISCARD).start();
  }

  private static Connection await(String url) throws Exception {
    for (int attempt = 1; ; attempt++) {
      try {
        return new PostgresUrl(url, Map.of()).connect(Map.of());
      } catch (SQLException notListening) {
        assertThat(attempt).as(notListening.getMessage()).isLessThan(500);
        Thread.sleep(20);
      }
    }
  }

  /** Java has this old name, which PostgreSQL's own table of zones never had. */
  @SuppressWarnings("ThreeLetterTimeZoneID")
  private static void inZoneThatPostgresLacks(Executable work) throws Throwable {
    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("IST"));
    try {
      work.execute();
    } finally {
      TimeZone.setDefault(before);
    }
  }

  private static void assertRefused(String url, String cause) {
    assertThatThrownBy(() -> ask(url, "SELECT 1"), "%s", url).hasMessageContaining(cause);
  }

  private static String ask(String url, String query) {
    var environment = Map.of("HOME", home.toString(), "PGUSER", "postgres");
    try (var session = new Session(new PostgresUrl("postgresql://" + url, environment))) {
      return session.column(query).get(0);
    }
  }

  private static String at(PostgresCluster cluster) {
    return "127.0.0.1:" + cluster.port();
  }

  private static String certificate(String name) {
    return standby.folder().resolve("data/" + name + ".crt").toString();
  }
}
