package dev.consort.server;

import dev.consort.server.http.ServerLimits;
import dev.consort.server.http.Tokens;
import java.util.List;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * How a server listens.
 *
 * @param address the interface to bind
 * @param port 0 for any that is free
 * @param hostNames what clients may call the server, besides {@code localhost} and an IP address
 * @param failures is told of what goes wrong that no client is to blame for
 * @param tls if there is any, every client must use it
 */
public record ServerOptions(
    String address,
    int port,
    List<String> hostNames,
    Tokens tokens,
    ServerLimits limits,
    Consumer<Throwable> failures,
    @Nullable SSLContext tls) {
  public static final String LOOPBACK = "127.0.0.1";

  /** Without TLS. */
  public ServerOptions(
      String address,
      int port,
      List<String> hostNames,
      Tokens tokens,
      ServerLimits limits,
      Consumer<Throwable> failures) {
    this(address, port, hostNames, tokens, limits, failures, null);
  }

  /** On a free port of the loopback interface, with failures printed to standard error. */
  public static ServerOptions of(Tokens tokens) {
    return new ServerOptions(
        LOOPBACK, 0, List.of(), tokens, ServerLimits.DEFAULT, Throwable::printStackTrace);
  }

  public ServerOptions withPort(int other) {
    return new ServerOptions(address, other, hostNames, tokens, limits, failures, tls);
  }

  public ServerOptions withLimits(ServerLimits other) {
    return new ServerOptions(address, port, hostNames, tokens, other, failures, tls);
  }
}
