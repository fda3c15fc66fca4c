package dev.consort.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.consort.algebra.Digests;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.engine.Engine;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The folder in the user's cache that holds Spark, Iceberg and the Spark engine. Maven fetches the
 * libraries, under the user's own settings. The engine cannot be compiled without them, so Consort
 * carries its source and compiles it here.
 */
public final class SparkHome {
  private static final String CARRIED = "spark/";
  private static final String POM = "libraries/pom.xml";
  private static final int NAME_DIGITS = 12;

  private interface Filling {
    void fill(Path draft) throws IOException, InterruptedException;
  }

  private final Map<String, String> environment;
  private final Consumer<String> progress;
  private final SortedMap<String, String> carried = carried();
  private final Path folder;

  private SparkHome(Map<String, String> environment, Consumer<String> progress) {
    this.environment = environment;
    this.progress = progress;
    String cache = environment.getOrDefault("XDG_CACHE_HOME", "");
    Path caches =
        cache.isEmpty()
            ? Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), ".cache")
            : Path.of(cache);
    folder = caches.toAbsolutePath().resolve("consort/spark-" + digest(carried.get(POM)));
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

  /** The engine, which is compiled for each build of Consort, and then the libraries. */
  List<Path> classPath() {
    List<Path> consort =
        Stream.of(Engine.class, Type.class, Nullable.class)
            .map(SparkHome::origin)
            .distinct()
            .toList();
    String build =
        consort.stream().map(jar -> jar + " " + jar.toFile().lastModified()).toList().toString();
    Path engine = folder.resolve("engine-" + digest(carried + build));
    List<Path> libraries =
        Stream.of("jars", "extra").flatMap(part -> jars(folder.resolve(part))).toList();
    create(engine, draft -> compile(draft, consort, libraries));
    return Stream.concat(Stream.of(engine.resolve("classes")), libraries.stream()).toList();
  }

  private void fetch(Path draft) throws IOException, InterruptedException {
    progress.accept("Fetching Spark and Iceberg, about 330 MB, into " + folder + " ...");
    Files.writeString(draft.resolve("pom.xml"), carried.get(POM));
    String name = File.separatorChar == '\\' ? "mvn.cmd" : "mvn";
    String help =
        "or copy "
            + folder.getFileName()
            + " into "
            + folder.getParent()
            + " from a machine that has it";
    Path maven =
        Stream.of(environment.getOrDefault("PATH", "").split(File.pathSeparator, -1))
            .map(directory -> Path.of(directory, name))
            .filter(path -> path.isAbsolute() && Files.isExecutable(path))
            .findFirst()
            .orElseThrow(
                () ->
                    problem("cannot fetch Spark: there is no `mvn` on the PATH")
                        .withHelp("install Maven, " + help)
                        .exception());
    run(
        draft,
        List.of(maven.toString(), "--batch-mode", "--quiet", "-Pfetch", "validate"),
        problem("cannot fetch Spark: Maven failed")
            .withHelp("check the network and Maven's settings.xml, " + help));
  }

  private void compile(Path draft, List<Path> consort, List<Path> libraries)
      throws IOException, InterruptedException {
    progress.accept("Compiling the Spark engine ...");
    for (Map.Entry<String, String> file : carried.entrySet()) {
      Path target = draft.resolve(file.getKey());
      Files.createDirectories(target.getParent());
      Files.writeString(target, file.getValue());
    }
    String classPath =
        Stream.concat(consort.stream(), libraries.stream().map(draft::relativize))
            .map(Path::toString)
            .collect(Collectors.joining(File.pathSeparator));
    Path compiler =
        libraries.stream()
            .filter(jar -> jar.getFileName().toString().startsWith("ecj-"))
            .findFirst()
            .orElse(folder.resolve("extra/ecj.jar"));
    run(
        draft,
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-jar",
            compiler.toString(),
            "-17",
            "-nowarn",
            "-proc:none",
            "-encoding",
            "UTF-8",
            "-cp",
            classPath,
            "-d",
            "classes",
            "src"),
        problem("cannot compile the Spark engine").withHelp("delete " + folder + " and try again"));
  }

  private void run(Path directory, List<String> command, Problem failure)
      throws IOException, InterruptedException {
    var builder =
        new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
    builder.environment().putAll(environment);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    Process process = builder.start();
    process.getOutputStream().close();
    String output =
        new String(process.getInputStream().readAllBytes(), UTF_8)
            .replaceAll("\u001b\\[[0-9;]*m", "");
    if (process.waitFor() != 0) {
      throw failure
          .withNote(
              output
                  .lines()
                  .filter(line -> line.contains("ERROR"))
                  .findFirst()
                  .orElse(output.strip()))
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

  /** The engine's source and its list of libraries, by their paths. */
  private static SortedMap<String, String> carried() {
    Path origin = origin(SparkHome.class);
    SortedMap<String, String> texts = new TreeMap<>();
    try (var jar = Files.isDirectory(origin) ? null : FileSystems.newFileSystem(origin)) {
      Path root = jar == null ? origin.resolve(CARRIED) : jar.getPath(CARRIED);
      try (Stream<Path> files = Files.walk(root)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          texts.put(root.relativize(file).toString().replace('\\', '/'), Files.readString(file));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return texts;
  }

  private static Stream<Path> jars(Path directory) {
    String[] names = directory.toFile().list((parent, name) -> name.endsWith(".jar"));
    return names == null ? Stream.of() : Stream.of(names).sorted().map(directory::resolve);
  }

  private static Path origin(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  private static String digest(@Nullable String text) {
    return Digests.of(requireNonNull(text)).substring(0, NAME_DIGITS);
  }

  private static Problem problem(String message) {
    return Problem.of(Problem.Category.DATABASE, message);
  }
}
