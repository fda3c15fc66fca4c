package dev.consort.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.cli.Main;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * Copies this process's class path into a {@code lib} folder that later builds leave alone. All of
 * it becomes jars, as a class-data archive needs, and DuckDB's native library is laid beside its
 * jar, where DuckDB finds it instead of unpacking it at every start.
 */
public final class Installation {
  private static final String MAIN_JAR = "consort.jar";
  private static final String NATIVE = "libduckdb_java.so_";

  /** For Spark. As options of the JVM, they would slow every start. */
  private static final String OPENS =
      "java.base/java.lang.invoke java.base/java.nio java.base/sun.nio.ch java.base/sun.util.calendar";

  private Installation() {}

  /** Takes the folder to fill, and Consort's version unless a jar says it. */
  public static void main(String[] arguments) throws IOException {
    Path lib = Files.createDirectories(Path.of(arguments[0]));
    Map<String, ByteArrayOutputStream> classes = new TreeMap<>();
    List<String> jars = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      Path path = Path.of(entry);
      String name = path.getFileName().toString();
      if (Files.isDirectory(path)) {
        gather(path, classes);
      } else if (Files.exists(path)) {
        // Two groups may each have an artifact of this name.
        name = jars.contains(name) || name.equals(MAIN_JAR) ? jars.size() + "-" + name : name;
        jars.add(name);
        if (!name.startsWith("duckdb_jdbc") || !splitDuckDb(path, lib.resolve(name))) {
          Files.copy(path, lib.resolve(name));
        }
      }
    }
    String version =
        arguments.length > 1 ? arguments[1] : Main.class.getPackage().getImplementationVersion();
    manifest(jars, version).write(contentOf(JarFile.MANIFEST_NAME, classes));
    writeJar(lib.resolve(MAIN_JAR), classes);
    Files.write(lib.resolveSibling("unrehearsed.txt"), UnrehearsedClasses.in(lib));
  }

  private static void gather(Path folder, Map<String, ByteArrayOutputStream> entries)
      throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String name = folder.relativize(file).toString().replace(File.separatorChar, '/');
        if (name.startsWith("META-INF/services/")) {
          contentOf(name, entries).write((Files.readString(file) + "\n").getBytes(UTF_8));
        } else if (!entries.containsKey(name)) {
          Files.copy(file, contentOf(name, entries));
        }
      }
    }
  }

  /** Says whether the jar has a library for this machine. */
  private static boolean splitDuckDb(Path source, Path target) throws IOException {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    String processor = System.getProperty("os.arch");
    String library =
        NATIVE
            + (system.startsWith("mac") ? "macos" : system)
            + "_"
            + processor.replace("aarch64", "arm64").replace("x86_64", "amd64");
    Map<String, ByteArrayOutputStream> classes = new TreeMap<>();
    try (var jar = new ZipFile(source.toFile())) {
      if (jar.getEntry(library) == null) {
        return false;
      }
      for (ZipEntry entry : Collections.list(jar.entries())) {
        try (InputStream in = jar.getInputStream(entry)) {
          if (entry.getName().equals(library)) {
            Files.copy(in, target.resolveSibling(library));
          } else if (!entry.getName().startsWith(NATIVE)) {
            in.transferTo(contentOf(entry.getName(), classes));
          }
        }
      }
    }
    writeJar(target, classes);
    return true;
  }

  private static Manifest manifest(List<String> jars, String version) {
    var manifest = new Manifest();
    Attributes attributes = manifest.getMainAttributes();
    attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    attributes.put(Attributes.Name.MAIN_CLASS, Main.class.getName());
    attributes.put(Attributes.Name.CLASS_PATH, String.join(" ", jars));
    attributes.putValue("Add-Opens", OPENS);
    attributes.putValue("Enable-Native-Access", "ALL-UNNAMED");
    attributes.put(Attributes.Name.IMPLEMENTATION_VERSION, version);
    return manifest;
  }

  private static OutputStream contentOf(String name, Map<String, ByteArrayOutputStream> entries) {
    return entries.computeIfAbsent(name, absent -> new ByteArrayOutputStream());
  }

  private static void writeJar(Path path, Map<String, ByteArrayOutputStream> entries)
      throws IOException {
    try (var jar = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(path)))) {
      jar.setLevel(Deflater.NO_COMPRESSION);
      for (var entry : entries.entrySet()) {
        jar.putNextEntry(new ZipEntry(entry.getKey()));
        entry.getValue().writeTo(jar);
      }
    }
  }
}
