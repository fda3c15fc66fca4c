package dev.consort.engine;

import dev.consort.algebra.errors.Problem;
import dev.consort.engine.duckdb.DuckDbEngine;
import dev.consort.engine.postgres.PostgresEngine;
import dev.consort.engine.postgres.PostgresUrl;
import java.nio.file.Path;
import java.util.ServiceLoader;

/** Opens the engine that a project's {@code database} setting names. */
public final class Engines {
  /** The setting that names the engine in memory. */
  public static final String MEMORY = "memory";

  private Engines() {}

  /**
   * Where a project's state is.
   *
   * @param database the setting, or the empty text for the embedded database
   * @param schema its place in a server database
   * @param folder where an embedded database keeps its files
   * @param project the project's name, by which a server's schema knows whose it is
   */
  public record Address(String database, String schema, Path folder, String project) {}

  public static boolean isEmbedded(String database) {
    return database.isEmpty() || database.equals("embedded") || database.startsWith("embedded?");
  }

  /** Whether the state lies in the project's own folder, where one process writes at a time. */
  public static boolean isInProcess(String database) {
    return isEmbedded(database) || database.equals(MEMORY);
  }

  /** Where the engine in memory keeps its files, given an {@link Address#folder}. */
  public static Path memoryFolder(Path folder) {
    return folder.resolve(MEMORY);
  }

  public static Engine open(Address address) {
    String database = address.database();
    if (isEmbedded(database)) {
      return new DuckDbEngine(address);
    }
    if (PostgresUrl.isOne(database)) {
      return new PostgresEngine(address);
    }
    // Only the scheme is shown, since the rest may hold a password.
    String scheme = database.replaceFirst("(?s)[^A-Za-z0-9+].*", "");
    for (EngineProvider provider :
        ServiceLoader.load(EngineProvider.class, Engines.class.getClassLoader())) {
      if (provider.scheme().equals(scheme)) {
        return provider.open(address);
      }
    }
    throw Problem.of(Problem.Category.UNSUPPORTED, "unsupported kind of database `" + scheme + "`")
        .withHelp("write a `postgresql://` URL, or leave `database` out to use the embedded one")
        .exception();
  }
}
