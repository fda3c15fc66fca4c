package dev.consort.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.consort.algebra.Digests;
import dev.consort.algebra.errors.Problem;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The folder in the user's cache that holds Spark and Iceberg. Maven fetches them, under the user's
 * own settings. The engine that uses them comes compiled in the archive's folder {@code spark}. A
 * checkout builds it on first use, so that those who never use Spark download none of it.
 */
public final class SparkHome {
  private static final String POM = "/spark/libraries/pom.xml";
  private static final int NAME_DIGITS = 12;

  private interface Filling {
    void fill(Path draft) throws IOException, InterruptedException;
  }

  private final Map<String, String> environment;
  private final Consumer<String> progress;
  private final String pom = carriedPom();
  private final Path folder;

  private SparkHome(Map<String, String> environment, Consumer<String> progress) {
    this.environment = environment;
    this.progress = progress;
    String cache = environment.getOrDefault("XDG_CACHE_HOME", "");
    Path caches =
        cache.isEmpty()
            ? Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), ".cache")
            : Path.of(cache);
    folder =
        caches
            .toAbsolutePath()
            .resolve("consort/spark-" + Digests.of(pom).substring(0, NAME_DIGITS));
  }

  /** Fetches the libraries, unless they are there. */
  public static SparkHome of(Map<String, String> environment, Consumer<String> progress) {
    var home = new SparkHome(environment, progress);
    create(home.folder, home::fetch);
    return home;
  }

  public Path folder() {
    return folder;
  }

  /** The engine of the Consort that is installed in {@code home}, and then the libraries. */
  static List<Path> classPath(
      Path home, Map<String, String> environment, Consumer<String> progress) {
    Path engine = home.resolve("spark");
    Path checkout = home.resolve("checkout");
    if (!Files.isDirectory(engine) && !Files.exists(checkout)) {
      throw problem("this Consort was built without the Spark engine")
          .withHelp(
              "make the archive with `mvn package -Pspark`; in Java, depend on `consort-engine-spark`")
          .exception();
    }
    SparkHome spark = of(environment, progress);
    create(engine, draft -> spark.build(Path.of(Files.readString(checkout)), draft));
    Stream<Path> libraries =
        Stream.of("jars", "extra").map(spark.folder::resolve).flatMap(SparkHome::jars);
    return Stream.concat(Stream.of(engine), libraries).toList();
  }

  private void fetch(Path draft) throws IOException, InterruptedException {
    progress.accept("Fetching Spark and Iceberg, about 330 MB, into " + folder + " ...");
    Files.writeString(draft.resolve("pom.xml"), pom);
    String copy =
        ", or copy %s into %s from a machine that has it"
            .formatted(folder.getFileName(), folder.getParent());
    maven(draft, "-Pfetch validate", "cannot fetch Spark", copy);
  }

  /** Commands take turns, since Maven writes into the checkout. */
  private void build(Path checkout, Path draft) throws IOException, InterruptedException {
    progress.accept("Building the Spark engine ...");
    Path classes = checkout.resolve("engine-spark/target/launcher/classes");
    try (var turn =
        FileChannel.open(Files.createDirectories(classes).resolveSibling("lock"), CREATE, WRITE)) {
      turn.lock();
      maven(
          checkout,
          "-Dquick -Dlauncher -Pspark -pl engine-spark -am compile",
          "cannot build the Spark engine",
          "");
      Files.move(classes, draft, StandardCopyOption.REPLACE_EXISTING);
    }
  }

  private void maven(Path directory, String arguments, String failure, String otherwise)
      throws IOException, InterruptedException {
    String name = File.separatorChar == '\\' ? "mvn.cmd" : "mvn";
    Path maven =
        Stream.of(environment.getOrDefault("PATH", "").split(File.pathSeparator, -1))
            .map(entry -> Path.of(entry, name))
            .filter(path -> path.isAbsolute() && Files.isExecutable(path))
            .findFirst()
            .orElseThrow(
                () ->
                    problem(failure + ": there is no `mvn` on the PATH")
                        .withHelp("install Maven" + otherwise)
                        .exception());
    var builder = new ProcessBuilder(maven.toString(), "--batch-mode", "--quiet");
    builder.command().addAll(List.of(arguments.split(" ", -1)));
    builder.directory(directory.toFile()).redirectErrorStream(true);
    builder.environment().putAll(environment);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    Process process = builder.start();
    process.getOutputStream().close();
    String output =
        new String(process.getInputStream().readAllBytes(), UTF_8)
            .replaceAll("\u001b\\[[0-9;]*m", "");
    if (process.waitFor() != 0) {
      throw problem(failure + ": Maven failed")
          .withNote(
              output
                  .lines()
                  .filter(line -> line.contains("ERROR"))
                  .findFirst()
                  .orElse(output.strip()))
          .withHelp("check the network and Maven's settings.xml" + otherwise)
          .exception();
    }
  }

  /** A folder appears whole or not at all, so commands may race to make it. */
  private static void create(Path target, Filling filling) {
    if (Files.isDirectory(target)) {
      return;
    }
    try {
      Path draft = Files.createDirectories(target.resolveSibling("draft-" + UUID.randomUUID()));
      try {
        filling.fill(draft);
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        if (Files.exists(draft)) {
          MoreFiles.deleteRecursively(draft, RecursiveDeleteOption.ALLOW_INSECURE);
        }
      }
    } catch (IOException | InterruptedException failure) {
      if (!Files.isDirectory(target)) {
        throw problem("cannot create " + target + ": " + failure)
            .withHelp("set XDG_CACHE_HOME to a folder with room for Spark")
            .exception();
      }
    }
  }

  private static String carriedPom() {
    try (InputStream in = requireNonNull(SparkHome.class.getResourceAsStream(POM))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Stream<Path> jars(Path directory) {
    String[] names = directory.toFile().list((parent, name) -> name.endsWith(".jar"));
    return names == null ? Stream.of() : Stream.of(names).sorted().map(directory::resolve);
  }

  private static Problem problem(String message) {
    return Problem.of(Problem.Category.DATABASE, message);
  }
}
