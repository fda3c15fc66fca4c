package dev.consort.benchmarks.edits;

import dev.consort.algebra.plan.Strategy;
import dev.consort.benchmarks.Checkout;
import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.Timing;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A project in a scratch folder, with a database of its own. */
final class Site implements AutoCloseable {
  /** Makes sites on one engine. */
  interface Source {
    Site in(Scratch scratch) throws SQLException;
  }

  private final Scratch scratch;
  private final @Nullable PostgresCluster server;
  private final String database;
  private @Nullable Project project;

  Site(Scratch scratch, @Nullable PostgresCluster server) throws SQLException {
    this.scratch = scratch;
    this.server = server;
    this.database = server == null ? "" : server.createDatabase();
  }

  Project project() {
    if (project == null) {
      project = Project.open(scratch.path(), Settings.read(scratch.path()).with(url(), null));
    }
    return project;
  }

  void write(String file, String text) throws IOException {
    Files.writeString(scratch.path().resolve(file), text);
  }

  String read(String file) throws IOException {
    return Files.readString(scratch.path().resolve(file));
  }

  double sync(Strategy strategy) throws Exception {
    Project open = project();
    return Timing.millis(() -> open.sync(WriteOptions.of(strategy)));
  }

  double syncInFreshProcess(Strategy strategy) throws Exception {
    release();
    List<String> arguments = new ArrayList<>(server == null ? List.of() : List.of("--db", url()));
    arguments.addAll(List.of("sync", "--strategy=" + strategy.name().toLowerCase(Locale.ROOT)));
    return Timing.millis(() -> Checkout.consort(scratch.path(), arguments.toArray(String[]::new)));
  }

  void requireVerified() {
    if (!project().verify((relation, change) -> {})) {
      throw new IllegalStateException("the stored rows differ from a fresh build's");
    }
  }

  double megabytes() throws IOException, SQLException {
    release();
    if (server == null) {
      try (Stream<Path> files = Files.list(scratch.path().resolve(".consort"))) {
        return files.mapToLong(file -> file.toFile().length()).sum() / 1e6;
      }
    }
    try (Connection connection = server.connect(database);
        Statement statement = connection.createStatement();
        ResultSet size = statement.executeQuery("SELECT pg_database_size(current_database())")) {
      size.next();
      return size.getLong(1) / 1e6;
    }
  }

  private String url() {
    return server == null ? Settings.load(scratch.path()).database() : server.url(database);
  }

  private void release() {
    if (project != null) {
      project.close();
      project = null;
    }
  }

  @Override
  public void close() throws IOException {
    release();
    scratch.close();
  }
}
