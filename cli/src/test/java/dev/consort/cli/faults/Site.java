package dev.consort.cli.faults;

import static java.nio.file.StandardOpenOption.APPEND;

import dev.consort.algebra.program.Relation;
import dev.consort.cli.Run;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.folder.Settings;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The project of carol, her peer alice and their exchange, as they are before one {@link Write}.
 *
 * @param database on PostgreSQL the one that holds all three, and otherwise the empty text
 */
record Site(Path root, Engine engine, String database, Write write) implements AutoCloseable {
  private static final String PROGRAM =
      """
      peer alice.
      source edge(child: int, parent: int) from "edge.csv".
      source link(child: int, parent: int).
      source note(id: int, remark: text).
      relation up(child: int, parent: int).
      up(C, P) :- edge(C, P).
      up(C, P) :- link(C, P).
      up(C, P) :- alice.link(C, P).
      relation ancestor(term: int, above: int).
      ancestor(T, P) :- up(T, P).
      ancestor(T, A) :- ancestor(T, P), up(P, A).
      share link.
      share note.
      """;

  /** Where rows are stored. */
  enum Engine {
    EMBEDDED,
    MEMORY,
    POSTGRES
  }

  /** Projects that have synced, published, pulled, decided and exported, to be copied. */
  static Site original(Path root, Engine engine) throws IOException, SQLException {
    String database = engine == Engine.POSTGRES ? PostgresCluster.shared().createDatabase() : "";
    var site = new Site(root, engine, database, Write.SYNC_DATA);
    site.configure("alice", "carol");
    Files.writeString(
        root.resolve("alice/main.dl"), "source link(child: int, parent: int). share link.");
    site.run("alice", "sync");
    site.run("alice", "insert", "link(3000, 5)");
    site.run("alice", "publish");
    site.writeProgram();
    site.run("carol", "pull");
    site.run("carol", "insert", "link(2000, 3)", "link(2001, 3)", "note(1, \"a\")");
    site.run("carol", "reject", "edge(7, _)");
    site.run("carol", "publish");
    site.run("carol", "export", "saved");
    site.run("carol", "insert", "link(2002, 8)", "note(2, \"b\")");
    site.run("alice", "insert", "link(1, 3001)");
    site.run("alice", "publish");
    return site;
  }

  /** A copy of the original, on which the write has work to do. */
  Site copyFor(Write next, Path folder) throws IOException, SQLException {
    boolean isNew = next == Write.INIT || next == Write.FIRST_SYNC;
    var copy = new Site(folder, engine, database.isEmpty() ? "" : database + "_copy", next);
    if (!database.isEmpty()) {
      administer("CREATE DATABASE " + copy.database + (isNew ? "" : " TEMPLATE " + database));
    }
    for (Path file : isNew ? List.<Path>of() : files()) {
      if (!file.startsWith("alice")) {
        Files.createDirectories(folder.resolve(file).getParent());
        Files.copy(root.resolve(file), folder.resolve(file));
      }
    }
    copy.configure("carol");
    copy.prepare();
    return copy;
  }

  Path project() {
    return root.resolve("carol");
  }

  Run attempt() {
    return Run.in(project(), write.arguments());
  }

  String run(String peer, String... arguments) {
    return Run.in(root.resolve(peer), arguments).succeeded();
  }

  /** All that the write could change for those who use the project, as the next command sees it. */
  Map<String, Object> state(Path scratch) throws IOException {
    Map<String, Object> state = new TreeMap<>();
    try (Project project = Project.open(project(), Settings.read(project()));
        Snapshot snapshot = project.snapshot()) {
      state.put("version", snapshot.version());
      state.put("log", snapshot.log().size());
      for (Relation relation : snapshot.program().relations()) {
        state.put(relation.name(), snapshot.rows(relation.name()).hashCode());
      }
    }
    for (String file : List.of("main.dl", "curation.dl", "saved/link.jsonl", "saved/note.jsonl")) {
      if (Files.exists(project().resolve(file))) {
        state.put(
            file,
            Files.readString(project().resolve(file))
                .replaceAll(" at \"[-\\d:T]+Z\"", " at a time"));
      }
    }
    if (write == Write.PUBLISH) {
      state.put("published", published(Files.createTempDirectory(scratch, "reader")));
    } else if (write == Write.QUERY) {
      state.put("pooled", run("carol", "cache", "--format", "json").lines().count());
    }
    return state;
  }

  /** Every file, by its path from the root. */
  List<Path> files() throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files.filter(Files::isRegularFile).map(root::relativize).toList();
    }
  }

  @Override
  public void close() throws IOException, SQLException {
    for (Path file : files()) {
      Files.delete(root.resolve(file));
    }
    try (Stream<Path> folders = Files.walk(root)) {
      for (Path folder : folders.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(folder);
      }
    }
    if (!database.isEmpty()) {
      administer("DROP DATABASE " + database + " WITH (FORCE)");
    }
  }

  static void administer(String sql) throws SQLException {
    try (Connection connection = PostgresCluster.shared().connect("postgres");
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private String published(Path reader) throws IOException {
    Files.writeString(reader.resolve("consort.toml"), "exchange = '" + exchange() + "'");
    Files.writeString(reader.resolve("main.dl"), "peer carol.");
    Run.in(reader, "pull").succeeded();
    return Run.in(reader, "diff").succeeded();
  }

  private void prepare() throws IOException {
    switch (write) {
      case FIRST_SYNC -> writeProgram();
      case SYNC_DATA, REFRESH -> writeFile("edge.csv", "child,parent\n", n -> n + "," + n / 4);
      case SYNC_EDIT ->
          Files.writeString(
              project().resolve("main.dl"),
              "relation leaf(term: int). leaf(T) :- up(T, _), !up(_, T). up(P, P) :- edge(_, P).",
              APPEND);
      case INSERT -> writeFile("links.csv", "child,parent\n", n -> (n + 10_000) + "," + n);
      case APPLY ->
          writeFile(
              "changes.jsonl",
              "{\"relation\":\"note\",\"weight\":-1,\"row\":{\"id\":1,\"remark\":\"a\"}}\n",
              n ->
                  "{\"relation\":\"link\",\"weight\":1,\"row\":{\"child\":-%d,\"parent\":%1$d}}"
                      .formatted(n));
      default -> {}
    }
  }

  private void writeProgram() throws IOException {
    Files.writeString(project().resolve("main.dl"), PROGRAM);
    writeFile("edge.csv", "child,parent\n", n -> n + "," + n / 3);
  }

  private void writeFile(String name, String head, IntFunction<String> line) throws IOException {
    Files.writeString(
        project().resolve(name),
        IntStream.range(1, 400).mapToObj(line).collect(Collectors.joining("\n", head, "\n")));
  }

  private void configure(String... peers) throws IOException {
    Files.createDirectories(root.resolve("exchange"));
    for (String peer : peers) {
      List<String> lines =
          new ArrayList<>(List.of("name = '" + peer + "'", "exchange = '" + exchange() + "'"));
      if (!database.isEmpty()) {
        lines.addAll(List.of("database = '" + exchange() + "'", "schema = '" + peer + "'"));
      } else if (engine == Engine.MEMORY) {
        lines.add("database = 'memory'");
      }
      Files.write(Files.createDirectories(root.resolve(peer)).resolve("consort.toml"), lines);
    }
  }

  private String exchange() {
    return database.isEmpty()
        ? root.resolve("exchange").toString()
        : PostgresCluster.shared().url(database);
  }
}
