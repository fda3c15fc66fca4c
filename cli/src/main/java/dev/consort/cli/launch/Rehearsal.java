package dev.consort.cli.launch;

import dev.consort.cli.Main;
import dev.consort.cli.terminal.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;

/** Runs everyday commands once, so that the JVM can list the classes worth archiving. */
public final class Rehearsal {
  private final Terminal terminal;

  private Rehearsal(Path folder) {
    terminal =
        new Terminal(
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            OutputStream.nullOutputStream(),
            folder,
            Map.of(),
            Terminal.system().screens());
  }

  /** Takes an empty folder to work in. */
  public static void main(String[] arguments) throws IOException {
    new Rehearsal(Path.of(arguments[0])).perform();
  }

  private void perform() throws IOException {
    run("--help");
  }

  private void run(String... arguments) {
    Main.run(terminal, arguments);
  }
}
