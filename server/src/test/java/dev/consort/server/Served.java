package dev.consort.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.project.Project;
import dev.consort.server.http.ServerLimits;
import dev.consort.server.http.Tokens;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** A synced project with a server in this process. Closing it fails if the server had a fault. */
public final class Served implements AutoCloseable {
  public static final Tokens TOKENS = new Tokens("full-token", "read-only-token");

  private final Path folder;
  private final ServerLimits limits;
  private final List<Throwable> failures = new CopyOnWriteArrayList<>();
  private Project project;
  private Server server;

  /** Writes the files, given as their text by their paths, into the folder and serves it. */
  public Served(Path folder, Map<String, String> files) {
    this(folder, files, ServerLimits.DEFAULT);
  }

  public Served(Path folder, Map<String, String> files, ServerLimits limits) {
    this.folder = folder;
    this.limits = limits;
    files.forEach(this::write);
    project = Project.open(folder);
    project.sync();
    start(0);
  }

  /** With the full token. */
  public Client client() {
    return new Client(server.address(), TOKENS.full());
  }

  public Client reader() {
    return client().withToken(TOKENS.readOnly());
  }

  public Project project() {
    return project;
  }

  public Server server() {
    return server;
  }

  public void write(String path, String text) {
    try {
      Files.createDirectories(folder.resolve(path).getParent());
      Files.writeString(folder.resolve(path), text);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Stops cleanly and starts again, on another port. */
  public void restart() {
    close();
    project = Project.open(folder);
    start(0);
  }

  /** The same on the same port, with something to do while it is down. */
  public void restartInPlace(Runnable meanwhile) {
    close();
    meanwhile.run();
    project = Project.open(folder);
    start(server.address().getPort());
  }

  @Override
  public void close() {
    server.close();
    project.close();
    assertThat(failures).as("faults of the server").isEmpty();
  }

  private void start(int port) {
    server =
        Server.start(
            project,
            new ServerOptions(
                ServerOptions.LOOPBACK, port, List.of(), TOKENS, limits, failures::add));
  }
}
