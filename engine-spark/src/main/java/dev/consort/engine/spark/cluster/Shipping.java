package dev.consort.engine.spark.cluster;

import dev.consort.algebra.Type;
import dev.consort.engine.Engine;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import org.apache.iceberg.DataFile;
import org.apache.spark.api.java.JavaSparkContext;

/** Sends executors the code that a plain Spark lacks. */
final class Shipping {
  private static final Map<Path, Path> PACKED = new HashMap<>();

  private Shipping() {}

  /** What every job may need. */
  static void engine(JavaSparkContext context) throws IOException {
    for (Class<?> type :
        List.of(
            Shipping.class,
            Engine.class,
            Type.class,
            DataFile.class,
            com.google.re2j.Pattern.class)) {
      add(
          context,
          Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString())));
    }
  }

  /** The rest of this process's class path, and the native libraries that lie beside its jars. */
  static void application(JavaSparkContext context) throws IOException {
    Set<String> present =
        new HashSet<>(
            context
                .parallelize(List.of(0), 1)
                .flatMap(
                    unused -> classPath().map(entry -> entry.getFileName().toString()).iterator())
                .collect());
    for (Path entry : classPath().filter(Files::exists).toList()) {
      for (Path part : Stream.concat(Stream.of(entry), named(entry).stream()).toList()) {
        String name = part.getFileName().toString();
        if (name.startsWith("duckdb_jdbc")) {
          try (var libraries = Files.newDirectoryStream(part.getParent(), "libduckdb_java.*")) {
            libraries.forEach(library -> context.addFile(library.toString()));
          }
        }
        if (Files.isDirectory(part) || !present.contains(name)) {
          add(context, part);
        }
      }
    }
  }

  private static Stream<Path> classPath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .filter(entry -> !entry.isEmpty())
        .map(entry -> Path.of(entry).toAbsolutePath());
  }

  /** The jars that a jar's manifest adds to the class path. */
  private static List<Path> named(Path entry) throws IOException {
    if (Files.isDirectory(entry)) {
      return List.of();
    }
    try (var jar = new JarFile(entry.toFile())) {
      var manifest = jar.getManifest();
      String names =
          manifest == null
              ? null
              : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
      return names == null
          ? List.of()
          : Stream.of(names.split(" ", -1))
              .map(entry::resolveSibling)
              .filter(Files::isRegularFile)
              .toList();
    }
  }

  private static void add(JavaSparkContext context, Path code) throws IOException {
    context.addJar((Files.isDirectory(code) ? packed(code) : code).toUri().toString());
  }

  private static synchronized Path packed(Path folder) throws IOException {
    Path jar = PACKED.get(folder);
    if (jar == null) {
      jar = Files.createTempFile("consort", ".jar");
      jar.toFile().deleteOnExit();
      try (var out = new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)));
          Stream<Path> files = Files.walk(folder)) {
        out.setLevel(Deflater.NO_COMPRESSION);
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          out.putNextEntry(
              new JarEntry(folder.relativize(file).toString().replace(File.separatorChar, '/')));
          Files.copy(file, out);
        }
      }
      PACKED.put(folder, jar);
    }
    return jar;
  }
}
