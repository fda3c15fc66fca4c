package dev.consort.cli.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.server.Server;
import dev.consort.server.ServerOptions;
import dev.consort.server.http.Certificates;
import dev.consort.server.http.ServerLimits;
import dev.consort.server.http.Tokens;
import dev.consort.testing.Programs;
import dev.consort.wire.SqlPort;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class TlsTest {
  @TempDir Path folder;

  @Test
  void bothPortsTakeTheCertificateAndNothingPlain() throws Exception {
    certificate("server", "ec -pkeyopt ec_paramgen_curve:P-256");
    Files.writeString(folder.resolve("consort.toml"), "database = \"memory\"");
    Files.writeString(folder.resolve("main.dl"), "source hop(origin: int).");
    PortOptions ports =
        CommandLine.populateCommand(
            new PortOptions(), "--sql-port=0", "--tls-cert=server.crt", "--tls-key=server.key");
    List<Throwable> failures = Collections.synchronizedList(new ArrayList<>());
    var options =
        new ServerOptions(
            ServerOptions.LOOPBACK,
            0,
            List.of(),
            new Tokens("full", "read"),
            ServerLimits.DEFAULT,
            failures::add,
            ports.tls(folder::resolve));
    try (Project project = Project.open(folder)) {
      project.sync();
      try (Server server = Server.start(project, options);
          SqlPort sql = ports.open(project, options)) {
        String jdbc =
            "jdbc:postgresql://127.0.0.1:"
                + sql.port()
                + "/consort?sslrootcert="
                + folder.resolve("server.crt");
        try (Connection client =
            DriverManager.getConnection(
                jdbc + "&sslmode=verify-full&channelBinding=require", "ann", "full")) {
          assertThat(client.createStatement().executeUpdate("INSERT INTO hop VALUES (7)")).isOne();
        }
        assertThatThrownBy(
                () -> DriverManager.getConnection(jdbc + "&sslmode=disable", "ann", "full"))
            .hasMessageContaining("only connections with TLS");

        Programs.require("apt-get install curl", "curl");
        String curl =
            "curl -s --noproxy '*' --cacert server.crt -H 'Authorization: Bearer read' "
                + server.address()
                + "api/relations/hop/rows";
        assertThat(server.address()).hasScheme("https");
        assertThat(shell(curl)).isEqualTo("{\"origin\":7}");
        assertThat(shell(curl.replace("https:", "http:") + " || true")).doesNotContain("origin");
      }
      try (Snapshot latest = project.snapshot()) {
        assertThat(latest.latest().orElseThrow().author()).isEqualTo("ann");
      }
    }
    assertThat(failures).isEmpty();
  }

  @Test
  void keysAreReadInEachFormAndWrongOnesNamed() throws Exception {
    certificate("a", "rsa:2048");
    certificate("b", "ed25519");
    shell(
        "openssl pkey -in a.key -traditional -out old.key && cat old.key a.crt | sed 's/$/\\r/' > both.pem && openssl pkey -in a.key -aes128 -passout pass:secret -out locked.key");
    assertThat(load("both.pem", "both.pem").getProtocol()).isEqualTo("TLS");
    assertThat(load("b.crt", "b.key").getProtocol()).isEqualTo("TLS");
    assertThatThrownBy(() -> load("a.crt", "b.key"))
        .hasMessageContaining("b.key is not the certificate's");
    assertThatThrownBy(() -> load("a.crt", "locked.key")).hasMessageContaining("is encrypted");
    assertThatThrownBy(() -> load("a.crt", "a.crt")).hasMessageContaining("holds no private key");
    assertThatThrownBy(() -> load("a.key", "a.key")).hasMessageContaining("holds no certificate");
    assertThatThrownBy(() -> load("none.crt", "a.key")).hasMessageContaining("there is no file");
  }

  private SSLContext load(String certificate, String key) {
    return Certificates.load(folder.resolve(certificate), folder.resolve(key));
  }

  private void certificate(String name, String kind) {
    Programs.require("apt-get install openssl", "openssl");
    shell(
        "openssl req -x509 -nodes -newkey %s -keyout %s.key -out %2$s.crt -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
            .formatted(kind, name));
  }

  private String shell(String script) {
    try {
      Process shell =
          new ProcessBuilder("sh", "-c", script)
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .start();
      String printed = new String(shell.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      assertThat(shell.onExit().join().exitValue()).as(printed).isZero();
      return printed.strip();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
