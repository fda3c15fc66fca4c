package dev.consort.cli.launch;

import dev.consort.cli.Main;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.zip.ZipFile;

/**
 * Copies this process's class path into a {@code lib} folder that later builds leave alone. It
 * becomes a few jars: a class-data archive takes no folders, and Java opens every jar whenever it
 * looks for a resource in vain.
 */
public final class Installation {
  static final String OWN_JAR = "consort-classes.jar";
  static final String LIBRARIES_JAR = "libraries.jar";

  /** Java reads all of this one's index at each start, so it has only a manifest. */
  private static final String MAIN_JAR = "consort.jar";

  private static final String NATIVE = "libduckdb_java.so_";

  /** For Spark. As options of the JVM, they would slow every start. */
  private static final String OPENS =
      "java.base/java.lang.invoke java.base/java.nio java.base/sun.nio.ch java.base/sun.util.calendar";

  private Installation() {}

  /** Takes the folder to fill, and Consort's version unless a jar says it. */
  public static void main(String[] arguments) throws IOException {
    Path lib = Files.createDirectories(Path.of(arguments[0]));
    String version =
        arguments.length > 1 ? arguments[1] : Main.class.getPackage().getImplementationVersion();
    List<String> jars = new ArrayList<>(List.of(OWN_JAR, LIBRARIES_JAR));
    try (var own = new MergedJar(lib.resolve(OWN_JAR), Map.of("Implementation-Version", version));
        var libraries = new MergedJar(lib.resolve(LIBRARIES_JAR), Map.of())) {
      for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
        Path path = Path.of(entry);
        String name = path.getFileName().toString();
        if (!Files.exists(path)) {
          continue;
        }
        if (Files.isDirectory(path) || name.startsWith("consort")) {
          MergedJar.read(path, (file, content) -> addLinked(file, content, own));
        } else if (name.startsWith("duckdb_jdbc-")) {
          jars.add(name);
          copyUnpackingDuckDb(path, lib.resolve(name));
        } else if (name.startsWith("re2j-")) {
          // Spark's executors are always sent this one, and the others only to read files.
          jars.add(name);
          Files.copy(path, lib.resolve(name));
        } else {
          MergedJar.read(path, libraries::add);
        }
      }
    }
    Map<String, String> start =
        Map.of(
            "Main-Class",
            Main.class.getName(),
            "Class-Path",
            String.join(" ", jars),
            "Add-Opens",
            OPENS,
            "Enable-Native-Access",
            "ALL-UNNAMED");
    new MergedJar(lib.resolve(MAIN_JAR), start).close();
    Files.write(lib.resolveSibling("unrehearsed.txt"), UnrehearsedClasses.in(lib));
  }

  private static void addLinked(String name, byte[] content, MergedJar jar) throws IOException {
    if (!name.endsWith(".class")) {
      jar.add(name, content);
      return;
    }
    for (Map.Entry<String, byte[]> type : EarlyLinking.of(content).entrySet()) {
      jar.add(type.getKey() + ".class", type.getValue());
    }
  }

  /** DuckDB finds its native library beside its jar, where it would unpack it at every start. */
  private static void copyUnpackingDuckDb(Path source, Path target) throws IOException {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    String processor = System.getProperty("os.arch");
    String library =
        NATIVE
            + (system.startsWith("mac") ? "macos" : system)
            + "_"
            + processor.replace("aarch64", "arm64").replace("x86_64", "amd64");
    try (var from = new ZipFile(source.toFile())) {
      if (from.getEntry(library) == null) {
        Files.copy(source, target);
        return;
      }
    }
    try (var jar = new MergedJar(target, Map.of())) {
      MergedJar.read(
          source,
          (name, content) -> {
            if (name.equals(library)) {
              Files.write(target.resolveSibling(library), content);
            } else if (!name.startsWith(NATIVE)) {
              jar.add(name, content);
            }
          });
    }
  }
}
