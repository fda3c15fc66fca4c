package dev.consort.cli.faults;

import dev.consort.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A command in a process of its own, on Linux. {@code -Dexecutable} names an installed Consort. */
final class Child {
  private static final Pattern WRITES = Pattern.compile("syscw: (\\d+)");

  private final Process process;
  private final Path output;

  /** How far a process has come, by measures that other work on the machine does not stretch. */
  record Progress(long cpuMillis, long writes) {}

  /** Starts it in a folder. */
  Child(Path folder, Path scratch, String... arguments) throws IOException {
    this("1g", folder, scratch, arguments);
  }

  /** With so large a heap. */
  Child(String heap, Path folder, Path scratch, String... arguments) throws IOException {
    // A shell's background job, as a build often is, ignores SIGINT and hands that down.
    List<String> command = new ArrayList<>(List.of("env", "--default-signal=INT"));
    String options = "-Xmx" + heap + " -XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + scratch;
    if (System.getProperty("executable") == null) {
      command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
      command.addAll(List.of(options.split(" ", 3)));
      command.addAll(
          List.of(
              "-XX:+UseSerialGC",
              "-cp",
              System.getProperty("java.class.path"),
              Main.class.getName()));
    } else {
      command.addAll(
          List.of("env", "CONSORT_JAVA_OPTS=" + options, System.getProperty("executable")));
    }
    command.addAll(List.of(arguments));
    output = Files.createTempFile(scratch, "output", ".txt");
    process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
  }

  /** Waits until it has come so far or has ended, and gives the last progress seen. */
  Progress await(Predicate<Progress> isFarEnough) {
    var progress = new Progress(0, 0);
    while (process.isAlive() && !isFarEnough.test(progress)) {
      LockSupport.parkNanos(500_000);
      try {
        Matcher writes =
            WRITES.matcher(Files.readString(Path.of("/proc/" + process.pid() + "/io")));
        String[] stat =
            Files.readString(Path.of("/proc/" + process.pid() + "/stat")).split(" ", -1);
        if (writes.find()) {
          long ticks = Long.parseLong(stat[13]) + Long.parseLong(stat[14]);
          progress = new Progress(10 * ticks, Long.parseLong(writes.group(1)));
        }
      } catch (IOException ended) {
        return progress;
      }
    }
    return progress;
  }

  void kill() {
    process.destroyForcibly();
  }

  /** As Ctrl-C does. */
  void interrupt() throws IOException, InterruptedException {
    new ProcessBuilder("sh", "-c", "kill -INT " + process.pid()).start().waitFor();
  }

  int exit() throws InterruptedException {
    if (!process.waitFor(5, TimeUnit.MINUTES)) {
      kill();
      throw new AssertionError("the command does not end");
    }
    return process.exitValue();
  }

  String output() throws IOException {
    return Files.readString(output);
  }
}
