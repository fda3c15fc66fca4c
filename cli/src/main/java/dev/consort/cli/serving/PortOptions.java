package dev.consort.cli.serving;

import dev.consort.project.Project;
import dev.consort.server.ServerOptions;
import dev.consort.server.http.Certificates;
import dev.consort.wire.SqlPort;
import dev.consort.wire.SqlPortOptions;
import dev.consort.wire.protocol.Passwords;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code serve} for PostgreSQL's clients, and for TLS on both ports. */
final class PortOptions {
  @Option(
      names = "--sql-port",
      paramLabel = "N",
      description = "Also speak PostgreSQL's protocol, on this port. 0 takes a free one.")
  @Nullable Integer sqlPort;

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "A certificate chain in PEM form. Both ports then require TLS.")
  @Nullable Path certificate;

  @Option(
      names = "--tls-key",
      paramLabel = "FILE",
      description = "Its private key, if that is in another file.")
  @Nullable Path key;

  /** What is wrong with them, if anything is. */
  Optional<String> misuse() {
    if (sqlPort != null && (sqlPort < 0 || sqlPort > 65_535)) {
      return Optional.of("--sql-port takes a number from 0 to 65535");
    }
    return key != null && certificate == null
        ? Optional.of("--tls-key needs --tls-cert")
        : Optional.empty();
  }

  @Nullable SSLContext tls(UnaryOperator<Path> resolve) {
    return certificate == null
        ? null
        : Certificates.load(
            resolve.apply(certificate), resolve.apply(key == null ? certificate : key));
  }

  /** Opens the port, if it was asked for, with the HTTP server's address, tokens and TLS. */
  @Nullable SqlPort open(Project project, ServerOptions http) {
    if (sqlPort == null) {
      return null;
    }
    var passwords = new Passwords(http.tokens().full(), http.tokens().readOnly());
    return new SqlPort(
        project,
        new SqlPortOptions(http.address(), sqlPort, passwords, http.tls(), http.failures()));
  }
}
