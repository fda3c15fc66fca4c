package dev.consort.server.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.consort.server.Client;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A webhook's far end, on loopback. It records each request, then answers as it was last told. */
final class Receiver implements AutoCloseable {
  record Request(String target, Headers headers, String body, long nanoTime) {
    String authorization() {
      return headers.getFirst("Authorization");
    }

    JsonNode json() {
      return Client.parse(body);
    }

    long message() {
      return json().get("message").asLong();
    }
  }

  interface Answer {
    void give(HttpExchange exchange) throws IOException, InterruptedException;
  }

  static final Answer NEVER = exchange -> Thread.sleep(Long.MAX_VALUE);

  final BlockingQueue<Request> requests = new LinkedBlockingQueue<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
  private volatile Answer answer = status(204);

  Receiver() throws IOException {
    server.createContext("/", this::receive);
    server.setExecutor(threads);
    server.start();
  }

  static Answer status(int status) {
    return exchange -> exchange.sendResponseHeaders(status, -1);
  }

  void answer(Answer other) {
    answer = other;
  }

  String host() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  String url() {
    return "http://" + host() + "/";
  }

  Request next() throws InterruptedException {
    Request request = requests.poll(2, TimeUnit.MINUTES);
    assertThat(request).as("the next request").isNotNull();
    return request;
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }

  private void receive(HttpExchange exchange) throws IOException {
    try (exchange) {
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      Answer chosen = answer;
      requests.add(
          new Request(
              exchange.getRequestURI().toString(),
              exchange.getRequestHeaders(),
              body,
              System.nanoTime()));
      chosen.give(exchange);
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }
}
