package dev.consort.benchmarks.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.benchmarks.Checkout;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.UUID;

/** {@code ./consort serve} in a process of its own, and a client that takes little of the CPU. */
public final class RunningServer implements AutoCloseable {
  private final String token = UUID.randomUUID().toString();
  private final Path folder;
  private final Process process;
  private final URI changes;

  public RunningServer(Path folder) throws IOException {
    this.folder = folder;
    System.setProperty("http.maxConnections", "64");
    var command =
        new ProcessBuilder(
            Checkout.ROOT.resolve("consort").toString(),
            "-C",
            folder.toString(),
            "serve",
            "--port=0");
    command.environment().put("CONSORT_TOKEN", token);
    process = command.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String greeting = Objects.requireNonNull(process.inputReader(UTF_8).readLine(), "no server");
    changes = URI.create(greeting.substring(greeting.indexOf("http"))).resolve("api/changes");
  }

  /** Returns once the changes are durable. */
  void post(String lines) throws IOException {
    HttpURLConnection request = request("");
    request.setDoOutput(true);
    request.getOutputStream().write(lines.getBytes(UTF_8));
    try (InputStream answer = request.getInputStream()) {
      answer.readAllBytes();
    }
  }

  BufferedReader subscribe() throws IOException {
    return subscribe("");
  }

  /** With a query string, or the empty text. */
  public BufferedReader subscribe(String query) throws IOException {
    return new BufferedReader(new InputStreamReader(request(query).getInputStream(), UTF_8));
  }

  /** As Linux counts it, DuckDB's memory included. */
  long residentBytes() throws IOException {
    return Files.readAllLines(Path.of("/proc", "" + process.pid(), "status")).stream()
        .filter(line -> line.startsWith("VmRSS"))
        .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  long fileBytes(String name) {
    return folder.resolve(".consort").resolve(name).toFile().length();
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }

  private HttpURLConnection request(String query) throws IOException {
    var request =
        (HttpURLConnection) URI.create(changes + query).toURL().openConnection(Proxy.NO_PROXY);
    request.setRequestProperty("Authorization", "Bearer " + token);
    return request;
  }
}
