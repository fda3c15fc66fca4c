package dev.consort.engine.postgres;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;

/**
 * One of the servers that a URL lists.
 *
 * @param host a name, an IP address without brackets, or the folder of a Unix socket
 */
record PostgresAddress(String host, int port) {
  boolean isSocket() {
    return host.startsWith("/");
  }

  String socketFile() {
    return host + "/.s.PGSQL." + port;
  }

  /** As in a URL. */
  @Override
  public String toString() {
    if (isSocket()) {
      return URLEncoder.encode(host, StandardCharsets.UTF_8).replace("+", "%20") + ":" + port;
    }
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
