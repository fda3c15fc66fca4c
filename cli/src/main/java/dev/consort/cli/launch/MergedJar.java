package dev.consort.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.Deflater;

/** One jar that takes the place of several entries of a class path, for the Java that writes it. */
final class MergedJar implements Closeable {
  private static final String SERVICES = "META-INF/services/";

  /** What describes or signs one jar, and would not be true of the whole. */
  private static final Pattern OF_ONE_JAR =
      Pattern.compile(
          "module-info\\.class|META-INF/(versions/.*|MANIFEST\\.MF|INDEX\\.LIST|[^/]*\\.(SF|RSA|DSA|EC))");

  /** Takes one file of a jar or a folder. */
  interface FileSink {
    void accept(String name, byte[] content) throws IOException;
  }

  private final JarOutputStream jar;
  private final Set<String> written = new HashSet<>();
  private final Map<String, String> services = new TreeMap<>();

  MergedJar(Path path, Map<String, String> attributes) throws IOException {
    var manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    attributes.forEach(manifest.getMainAttributes()::putValue);
    jar = new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(path)), manifest);
    jar.setLevel(Deflater.NO_COMPRESSION);
  }

  /** Gives each file of a class path's entry. Of its variants, that is the one for this Java. */
  static void read(Path entry, FileSink sink) throws IOException {
    if (Files.isDirectory(entry)) {
      try (Stream<Path> all = Files.walk(entry)) {
        for (Path file : all.filter(Files::isRegularFile).toList()) {
          String name = entry.relativize(file).toString().replace(File.separatorChar, '/');
          sink.accept(name, Files.readAllBytes(file));
        }
      }
      return;
    }
    try (var source = new JarFile(entry.toFile(), false, JarFile.OPEN_READ, Runtime.version())) {
      for (JarEntry file : source.versionedStream().filter(it -> !it.isDirectory()).toList()) {
        try (InputStream content = source.getInputStream(file)) {
          sink.accept(file.getName(), content.readAllBytes());
        }
      }
    }
  }

  /** As on a class path, the first file of a name counts, and every provider of a service. */
  void add(String name, byte[] content) throws IOException {
    if (name.startsWith(SERVICES)) {
      services.merge(name, new String(content, UTF_8) + "\n", String::concat);
    } else if (!OF_ONE_JAR.matcher(name).matches() && written.add(name)) {
      write(name, content);
    }
  }

  @Override
  public void close() throws IOException {
    try (jar) {
      for (Map.Entry<String, String> service : services.entrySet()) {
        write(service.getKey(), service.getValue().getBytes(UTF_8));
      }
    }
  }

  private void write(String name, byte[] content) throws IOException {
    jar.putNextEntry(new JarEntry(name));
    jar.write(content);
  }
}
