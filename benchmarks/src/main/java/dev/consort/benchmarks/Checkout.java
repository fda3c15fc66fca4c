package dev.consort.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The checkout that is being measured, and its {@code ./consort} as a fresh process. */
public final class Checkout {
  public static final Path ROOT = Path.of(System.getProperty("consort.checkout", "."));

  private Checkout() {}

  /** Runs {@code ./consort -C project …} and gives its output. The first run may have to build. */
  public static String consort(Path project, String... arguments)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(List.of(ROOT.resolve("consort").toString(), "-C", project.toString()));
    command.addAll(List.of(arguments));
    return run(new ProcessBuilder(command));
  }

  /** Where {@code ./consort} keeps its latest build. */
  public static Path launcherHome() throws IOException {
    Path builds = ROOT.resolve("target/launcher");
    return builds.resolve(Files.readAllLines(builds.resolve("current")).get(0));
  }

  /** Runs any command, which must succeed, and gives its output. */
  public static String run(ProcessBuilder command) throws IOException, InterruptedException {
    Process process = command.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(command.command() + " exited with " + process.exitValue());
    }
    return output;
  }
}
