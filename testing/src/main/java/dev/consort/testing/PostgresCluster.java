package dev.consort.testing;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL server on loopback, in a temporary folder, that ends with the JVM. Every role needs
 * a password. Databases are UTF-8, and sort text by code point.
 */
public final class PostgresCluster implements AutoCloseable {
  public static final String SUPERUSER = "postgres";

  /** The settings under which tables can be followed by replication. */
  public static final List<String> LOGICAL =
      List.of("wal_level=logical", "max_slot_wal_keep_size=10GB");

  /** PostgreSQL refuses to run as root, so root runs it as this account. */
  private static final String ACCOUNT = "nobody";

  private static final List<String> NOT_DURABLE =
      List.of("fsync=off", "synchronous_commit=off", "full_page_writes=off");

  private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");
  private static @Nullable PostgresCluster shared;
  private static @Nullable PostgresCluster logical;

  private final Path programs;
  private final Path folder;
  private final int port;
  private final String password = UUID.randomUUID().toString();
  private final AtomicInteger databases = new AtomicInteger();

  private PostgresCluster(Path programs, List<String> settings, String authentication)
      throws IOException {
    this.programs = programs;
    folder = Files.createTempDirectory("consort-postgres");
    Path secret = Files.writeString(folder.resolve("password"), password);
    if (IS_ROOT) {
      var accounts = folder.getFileSystem().getUserPrincipalLookupService();
      Files.setOwner(folder, accounts.lookupPrincipalByName(ACCOUNT));
      Files.setOwner(secret, accounts.lookupPrincipalByName(ACCOUNT));
    }
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = socket.getLocalPort();
    }
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    run(
        "initdb",
        "--pgdata=data",
        "--username=" + SUPERUSER,
        "--pwfile=password",
        "--auth=" + authentication,
        "--encoding=UTF8",
        "--locale=C.UTF-8",
        "--no-sync");
    List<String> lines =
        new ArrayList<>(
            List.of(
                "port=" + port,
                "listen_addresses='127.0.0.1'",
                "unix_socket_directories=''",
                "timezone='UTC'"));
    lines.addAll(settings);
    Files.write(folder.resolve("data/postgresql.auto.conf"), lines);
    run("pg_ctl", "start", "--pgdata=data", "--log=server.log", "--wait", "--timeout=300");
  }

  /**
   * The one server of this JVM, tuned for tests and not for durability. Where PostgreSQL is not
   * installed the calling test is skipped, or fails if {@code CI} is {@code true}.
   */
  public static synchronized PostgresCluster shared() {
    if (shared == null) {
      shared = start(NOT_DURABLE);
    }
    return shared;
  }

  /** A second such server, for replication. Its users may restart it, and must drop their slots. */
  public static synchronized PostgresCluster logical() {
    if (logical == null) {
      // Each refresh opens several connections, and SCRAM would take most of their time.
      logical = start(Stream.concat(Stream.of("fsync=off"), LOGICAL.stream()).toList(), "md5");
    }
    return logical;
  }

  /** A server of the caller's own, with these lines of {@code postgresql.conf}. */
  public static PostgresCluster start(List<String> settings) {
    return start(settings, "scram-sha-256");
  }

  private static PostgresCluster start(List<String> settings, String authentication) {
    Optional<Path> programs = findPrograms();
    if (programs.isEmpty()) {
      throw Programs.missing(
          "PostgreSQL is not installed: apt-get install postgresql, or set PG_BIN");
    }
    try {
      return new PostgresCluster(programs.get(), settings, authentication);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Stops it, cleanly or as if by a crash, and starts it again. */
  public void restart(boolean crashes) throws IOException {
    String mode = "--mode=" + (crashes ? "immediate" : "fast");
    run("pg_ctl", "restart", "--pgdata=data", "--log=server.log", "--wait", mode);
  }

  /** Creates an empty database, and gives its name. */
  public String createDatabase() throws SQLException {
    String name = "db" + databases.incrementAndGet();
    try (Connection connection = connect("postgres");
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE " + name);
    }
    return name;
  }

  /** A connection as the superuser. The database {@code postgres} always exists. */
  public Connection connect(String database) throws SQLException {
    return connect(database, SUPERUSER, password);
  }

  public Connection connect(String database, String role, String secret) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + port + "/" + database, role, secret);
  }

  /** The superuser's {@code postgresql://} URL, with its password. */
  public String url(String database) {
    return "postgresql://" + SUPERUSER + ":" + password + "@127.0.0.1:" + port + "/" + database;
  }

  /** Where {@link #run} runs programs. The server's files are in {@code data} under it. */
  public Path folder() {
    return folder;
  }

  public int port() {
    return port;
  }

  public String password() {
    return password;
  }

  /** Runs a program such as {@code pg_dump} in the server's folder, and gives what it printed. */
  public String run(String program, String... arguments) throws IOException {
    Path output = Files.createTempFile(folder, "output", ".log");
    Process process =
        command(program, arguments)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(program + " failed:\n" + Files.readString(output));
    }
    return Files.readString(output);
  }

  /**
   * One of PostgreSQL's programs, or any by its path, as the server's account and in its folder.
   */
  public ProcessBuilder command(String program, String... arguments) {
    List<String> command =
        new ArrayList<>(IS_ROOT ? List.of("setpriv", "--reuid=" + ACCOUNT) : List.of());
    command.add(programs.resolve(program).toString());
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command).directory(folder.toFile());
  }

  @Override
  public synchronized void close() {
    if (!Files.exists(folder)) {
      return;
    }
    try {
      if (Files.exists(folder.resolve("data/postmaster.pid"))) {
        run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate", "--wait");
      }
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The folder that {@code PG_BIN} names, or else Debian's newest. */
  private static Optional<Path> findPrograms() {
    String named = System.getenv("PG_BIN");
    if (named != null) {
      return Optional.of(Path.of(named));
    }
    return Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
        .flatMap(Stream::of)
        .map(version -> version.toPath().resolve("bin"))
        .filter(programs -> Files.isExecutable(programs.resolve("initdb")))
        .max(Comparator.naturalOrder());
  }
}
