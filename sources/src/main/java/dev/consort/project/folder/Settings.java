package dev.consort.project.folder;

import dev.consort.engine.Engines;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code consort.toml}, the environment and the caller say about a project.
 *
 * @param name this peer's name
 * @param database a URL, or the empty text for the embedded database
 * @param schema the project's place in a server database
 * @param exclude globs of files that are not part of the program
 * @param storesProvenance whether each rule keeps a table of its derivations
 * @param cacheSize the most bytes that earlier answers may take, or 0 to neither keep nor use any
 * @param exchange where peers publish: a folder, a URL, or the empty text
 * @param webhookHosts where the server may send webhooks, each a {@code host} or a {@code
 *     host:port}
 * @param exchangeReaders the roles that may read what this project publishes in PostgreSQL
 * @param history how much of the past is kept
 * @param types what bears on the types of columns
 */
public record Settings(
    String name,
    String database,
    String schema,
    List<String> exclude,
    boolean storesProvenance,
    long cacheSize,
    String exchange,
    List<String> webhookHosts,
    List<String> exchangeReaders,
    HistoryLimits history,
    TypeOptions types) {
  public static final String FILE = "consort.toml";
  public static final Settings DEFAULT =
      new Settings("local", "", "consort", List.of(), false, 256_000_000, "", List.of());

  /** Settings that name no readers of the exchange, and have the usual history and types. */
  public Settings(
      String name,
      String database,
      String schema,
      List<String> exclude,
      boolean storesProvenance,
      long cacheSize,
      String exchange,
      List<String> webhookHosts) {
    this(
        name,
        database,
        schema,
        exclude,
        storesProvenance,
        cacheSize,
        exchange,
        webhookHosts,
        List.of(),
        HistoryLimits.DEFAULT,
        TypeOptions.DEFAULT);
  }

  /** The project's file, overridden by this process's environment. */
  public static Settings load(Path project) {
    return read(project).withEnvironment(System.getenv());
  }

  /** The project's file alone, or the defaults if it has none. */
  public static Settings read(Path project) {
    return Files.exists(project.resolve(FILE), LinkOption.NOFOLLOW_LINKS)
        ? SettingsFile.parse(ProgramFolder.text(project, FILE))
        : DEFAULT;
  }

  /** These settings, overridden by {@code CONSORT_DB} and {@code CONSORT_SCHEMA}. */
  public Settings withEnvironment(Map<String, String> environment) {
    return with(environment.get("CONSORT_DB"), environment.get("CONSORT_SCHEMA"));
  }

  /** These settings, overridden by each value that is neither null nor empty. */
  public Settings with(@Nullable String otherDatabase, @Nullable String otherSchema) {
    return copy(
        or(otherDatabase, database), or(otherSchema, schema), storesProvenance, cacheSize, history);
  }

  public Settings storingProvenance(boolean stores) {
    return copy(database, schema, stores, cacheSize, history);
  }

  public Settings withCacheSize(long bytes) {
    return copy(database, schema, storesProvenance, bytes, history);
  }

  public Settings withHistory(HistoryLimits limits) {
    return copy(database, schema, storesProvenance, cacheSize, limits);
  }

  private Settings copy(
      String url, String place, boolean stores, long bytes, HistoryLimits limits) {
    return new Settings(
        name,
        url,
        place,
        exclude,
        stores,
        bytes,
        exchange,
        webhookHosts,
        exchangeReaders,
        limits,
        types);
  }

  private boolean isEmbedded() {
    return database.isEmpty() || database.equals("embedded") || database.startsWith("embedded?");
  }

  /** Whether only one process at a time can have its database open for writing. */
  public boolean isInProcess() {
    return Engines.isInProcess(database);
  }

  /** Whether a project under either settings has its state in the same place. */
  public boolean namesDatabaseOf(Settings other) {
    return isEmbedded()
        ? other.isEmbedded()
        : database.equals(other.database) && schema.equals(other.schema) && name.equals(other.name);
  }

  /** Leaves out the database and the exchange, whose URLs may hold a password. */
  @Override
  public String toString() {
    return "Settings[name=" + name + ", schema=" + schema + ", exclude=" + exclude + "]";
  }

  private static String or(@Nullable String value, String fallback) {
    return value == null || value.isEmpty() ? fallback : value;
  }
}
