package dev.consort.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.server.http.Access;
import dev.consort.server.http.Listener;
import dev.consort.server.http.RequestGuard;
import dev.consort.server.http.Routes;
import dev.consort.server.http.ServerLimits;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OverloadTest {
  private final List<Socket> sockets = new ArrayList<>();
  private final Semaphore begun = new Semaphore(0);
  private final CountDownLatch released = new CountDownLatch(1);
  private Listener listener;

  @BeforeEach
  void start() {
    var routes = new Routes(new ServerLimits(1000, 64, 1), Throwable::printStackTrace);
    for (Access access : List.of(Access.READ, Access.WRITE)) {
      routes.post(
          "/" + access,
          access,
          context -> {
            begun.release();
            released.await();
          });
    }
    listener =
        new Listener(
            ServerOptions.LOOPBACK, 0, null, routes, new RequestGuard(Served.TOKENS, List.of()));
  }

  @AfterEach
  void stop() throws IOException {
    released.countDown();
    for (Socket socket : sockets) {
      socket.close();
    }
    listener.close();
  }

  @Test
  void aBodyOfUnstatedLengthCountsForWhatItHolds() throws Exception {
    send(20, Access.WRITE, inOneChunk(10));
    awaitBegun(20);
    send(7, Access.WRITE, inOneChunk(1000));
    awaitBegun(7);
    send(1, Access.WRITE, inOneChunk(1000));
    assertThat(status(sockets.get(27))).isEqualTo("429");
  }

  @Test
  void readsTakeTurnsAndKeepNoWriteWaiting() throws Exception {
    send(40, Access.READ, "\r\n");
    awaitBegun(32);
    send(1, Access.WRITE, "\r\n");
    awaitBegun(1);
    assertThat(begun.tryAcquire(100, TimeUnit.MILLISECONDS)).isFalse();
    released.countDown();
    for (Socket socket : sockets) {
      assertThat(status(socket)).isEqualTo("200");
    }
  }

  private void awaitBegun(int requests) throws InterruptedException {
    assertThat(begun.tryAcquire(requests, 20, TimeUnit.SECONDS)).isTrue();
  }

  private void send(int times, Access access, String rest) throws IOException {
    String head = "POST /%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n";
    for (int sent = 0; sent < times; sent++) {
      var socket = new Socket(InetAddress.getLoopbackAddress(), listener.address().getPort());
      sockets.add(socket);
      socket
          .getOutputStream()
          .write((head.formatted(access, Served.TOKENS.full()) + rest).getBytes(UTF_8));
    }
  }

  private static String inOneChunk(int bytes) {
    return "Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n"
        .formatted(bytes, "x".repeat(bytes));
  }

  private static String status(Socket socket) throws IOException {
    socket.setSoTimeout(60_000);
    return new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9);
  }
}
