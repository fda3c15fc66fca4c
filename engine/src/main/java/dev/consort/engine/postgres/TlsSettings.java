package dev.consort.engine.postgres;

import dev.consort.algebra.errors.Problem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.postgresql.ssl.DefaultJavaSSLFactory;

/**
 * Makes the driver refuse each server that libpq would, where the two read a setting differently.
 */
final class TlsSettings {
  /**
   * Each makes libpq refuse more servers, so to ignore one would be to trust more than was meant.
   */
  private static final List<String> UNSUPPORTED_CHECKS =
      List.of("PGSSLCRL", "PGSSLCRLDIR", "PGREQUIRESSL", "PGREQUIREAUTH", "PGREQUIREPEER");

  private TlsSettings() {}

  /**
   * Completes the driver's properties, which have libpq's {@code sslmode} and {@code sslrootcert}.
   */
  static void apply(Properties properties, Path home, Map<String, String> environment) {
    for (String variable : UNSUPPORTED_CHECKS) {
      if (!environment.getOrDefault(variable, "").isEmpty()) {
        throw Problem.of(Problem.Category.UNSUPPORTED, variable + " is not supported")
            .withHelp("unset it to connect without that check")
            .exception();
      }
    }
    String root = properties.getProperty("sslrootcert");
    if ("system".equals(root)) {
      trustSystem(properties);
      return;
    }
    Path defaultRoot = home.resolve(".postgresql/root.crt");
    boolean hasDefault = root == null && Files.exists(defaultRoot);
    if (hasDefault) {
      properties.setProperty("sslrootcert", defaultRoot.toString());
    }
    if (root != null
        || (hasDefault && "require".equalsIgnoreCase(properties.getProperty("sslmode")))) {
      properties.setProperty("sslfactory", VerifyingSslFactory.class.getName());
    }
  }

  private static void trustSystem(Properties properties) {
    String mode = properties.getProperty("sslmode", "verify-full");
    if (!mode.equals("verify-full")) {
      throw Problem.of(
              Problem.Category.SETTINGS,
              "`sslmode=" + mode + "` is too weak for `sslrootcert=system`")
          .withHelp(
              "anyone can get a certificate that the system trusts, so use `sslmode=verify-full`")
          .exception();
    }
    if (properties.containsKey("sslcert") || properties.containsKey("sslkey")) {
      throw Problem.of(
              Problem.Category.UNSUPPORTED,
              "a client certificate is not supported with `sslrootcert=system`")
          .withHelp(
              "name the system's file, as in `sslrootcert=/etc/ssl/certs/ca-certificates.crt`")
          .exception();
    }
    properties.setProperty("sslmode", mode);
    properties.setProperty("sslfactory", DefaultJavaSSLFactory.class.getName());
  }
}
