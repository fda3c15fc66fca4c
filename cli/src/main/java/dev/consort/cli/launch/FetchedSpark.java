package dev.consort.cli.launch;

import dev.consort.engine.Engine;
import dev.consort.engine.EngineProvider;
import dev.consort.engine.Engines;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Opens {@code spark://} URLs with libraries that are fetched on first use. */
public final class FetchedSpark implements EngineProvider {
  private static final String PROVIDER = "dev.consort.engine.spark.SparkProvider";

  private static @Nullable EngineProvider loaded;

  @Override
  public String scheme() {
    return "spark";
  }

  @Override
  public Engine open(Engines.Address address) {
    return provider().open(address);
  }

  private static synchronized EngineProvider provider() {
    if (loaded == null) {
      try {
        loaded =
            loader()
                .loadClass(PROVIDER)
                .asSubclass(EngineProvider.class)
                .getConstructor()
                .newInstance();
      } catch (IOException | ReflectiveOperationException e) {
        throw new IllegalStateException("cannot load the Spark engine", e);
      }
    }
    return loaded;
  }

  /** A program that has the engine on its own class path has brought Spark too. */
  private static ClassLoader loader() throws IOException {
    ClassLoader own = FetchedSpark.class.getClassLoader();
    if (own.getResource(PROVIDER.replace('.', '/') + ".class") != null) {
      return own;
    }
    List<Path> classPath =
        new ArrayList<>(SparkHome.classPath(home(), System.getenv(), System.err::println));
    Optional.ofNullable(System.getenv("HADOOP_CONF_DIR")).map(Path::of).ifPresent(classPath::add);
    List<URL> urls = new ArrayList<>();
    for (Path entry : classPath) {
      urls.add(entry.toUri().toURL());
    }
    return new OwnFirst(urls);
  }

  /** The launcher names it, since it may run a copy of the jars that lies elsewhere. */
  private static Path home() {
    String named = System.getProperty("consort.home");
    URL jar = FetchedSpark.class.getProtectionDomain().getCodeSource().getLocation();
    return named != null
        ? Path.of(named)
        : Path.of(URI.create(jar.toString())).resolve("../..").normalize();
  }

  /**
   * Gives Spark its own versions of the libraries that Consort also has, but for the silent log.
   */
  private static final class OwnFirst extends URLClassLoader {
    static {
      registerAsParallelCapable();
    }

    OwnFirst(List<URL> urls) {
      super(urls.toArray(URL[]::new), FetchedSpark.class.getClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      synchronized (getClassLoadingLock(name)) {
        Class<?> known = findLoadedClass(name);
        if (known != null) {
          return known;
        }
        boolean isOwn =
            !name.startsWith("java.")
                && !name.startsWith("org.slf4j.")
                && findResource(name.replace('.', '/') + ".class") != null;
        return isOwn ? findClass(name) : super.loadClass(name, resolve);
      }
    }
  }
}
