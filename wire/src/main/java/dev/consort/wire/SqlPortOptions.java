package dev.consort.wire;

import dev.consort.wire.protocol.Passwords;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * How the port listens.
 *
 * @param address the interface to bind
 * @param port 0 for any that is free
 * @param tls if there is any, every client must use it
 * @param failures is told of what goes wrong that no client is to blame for
 */
public record SqlPortOptions(
    String address,
    int port,
    Passwords passwords,
    @Nullable SSLContext tls,
    Consumer<Throwable> failures) {}
