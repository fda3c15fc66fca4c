package dev.consort.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.project.Project;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;

/** A server in a process of its own, which is closed by SIGKILL. */
public final class ServerProcess implements AutoCloseable {
  private final Process process;
  private final Client client;

  /** Serves a folder. What the kill leaves in {@code temporary} is the caller's to remove. */
  public ServerProcess(Path folder, Path temporary) throws IOException {
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + temporary,
                "-cp",
                System.getProperty("java.class.path"),
                ServerProcess.class.getName(),
                folder.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    client = new Client(URI.create(process.inputReader(UTF_8).readLine()), Served.TOKENS.full());
  }

  /** Serves until standard input ends, and so never outlives the tests. */
  public static void main(String[] arguments) throws IOException {
    try (Project project = Project.open(Path.of(arguments[0]));
        Server server = Server.start(project, ServerOptions.of(Served.TOKENS))) {
      System.out.println(server.address());
      System.in.readAllBytes();
    }
  }

  public Client client() {
    return client;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
