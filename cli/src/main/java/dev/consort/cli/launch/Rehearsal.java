package dev.consort.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.cli.Main;
import dev.consort.cli.serving.CommandPort;
import dev.consort.cli.terminal.Terminal;
import dev.consort.engine.postgres.PostgresStart;
import dev.consort.project.Project;
import dev.consort.project.WarmUp;
import dev.consort.project.folder.Settings;
import dev.consort.wire.SqlPort;
import dev.consort.wire.SqlPortOptions;
import dev.consort.wire.protocol.Passwords;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** Runs everyday commands once, so that the JVM can list the classes worth archiving. */
public final class Rehearsal {
  private final Terminal terminal;

  private Rehearsal(Path folder) {
    terminal =
        new Terminal(
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            OutputStream.nullOutputStream(),
            folder,
            Map.of(),
            Terminal.system().screens());
  }

  /** Takes an empty folder to work in. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    new Rehearsal(Path.of(arguments[0])).perform();
  }

  private void perform() throws IOException, InterruptedException {
    PostgresStart.loadClasses();
    PostgresStart.warmUpPasswords();
    run("init");
    write(
        "main.dl",
        Files.readString(terminal.directory().resolve("main.dl"))
            .replace(" from \"hops.csv\"", ""));
    write("rows.csv", "id,name,day,amount\n1,a,2026-01-31,1.50\n");
    try (var zipped =
        new GZIPOutputStream(Files.newOutputStream(terminal.directory().resolve("names.tsv.gz")))) {
      zipped.write("Full Name\tid\na\t1\nb\t2\n".getBytes(UTF_8));
    }
    write(
        "more.dl",
        """
        source row(id: int, name: text, day: date, amount: decimal(6,2)) from "rows.csv".
        source name(full_name: text, n: int at "id") from "names.tsv.gz".
        relation alone(name: text).
        alone(N) :- row(id: I, name: N), I + 1 > 0, !route(N, _).
        alone("z").
        """);
    run("sync");
    run("insert", "hop(\"a\", \"b\")", "hop(\"b\", \"c\")", "--strategy", "incremental");
    write("rows.csv", "id,name,day,amount\n2,b,2026-01-31,1.50\n");
    run("plan");
    run("sync", "--json", "--strategy", "incremental");
    run("sync");
    write("hops.csv", "origin,target\nb,c\n");
    run("delete", "hop", "hops.csv", "--strategy", "incremental");
    run("export", "saved");
    run("apply", "saved");
    run("diff");
    run("log");
    run("show", "row");
    run("show", "missing");
    write("consort.toml", "name = 'rehearsal'\n");
    write(
        "views.sql",
        """
        CREATE VIEW total AS
        SELECT r.name, sum(r.amount) AS s, count(*) AS n, max(r.day) AS latest, stddev(r.id) AS spread,
          percentile_cont(0.5) WITHIN GROUP (ORDER BY r.amount) AS median
        FROM "row" r JOIN hop h ON h.origin = r.name GROUP BY r.name;
        """);
    run("sync");
    run("insert", "hop(\"b\", \"d\")", "--strategy", "incremental");
    run("delete", "hop(origin: \"b\")", "--strategy", "incremental");
    run("reject", "row(id: 2)", "--strategy", "incremental");
    run("why", "alone(\"z\")");
    WarmUp.beginForQuery();
    run("query", "SELECT count(*) FROM total");
    summarise();
    run(
        "query",
        """
        WITH big AS (SELECT * FROM total WHERE s > 1 AND name LIKE 'b%' OR n IN (1, 2))
        SELECT b.name, CASE WHEN sum(s) > 0 THEN round(avg(n), 2)::text END AS mean
        FROM big b LEFT JOIN hop h ON h.origin = b.name GROUP BY 1 ORDER BY mean DESC LIMIT 5
        """);
    run("--db", "memory", "sync");
    run("--db", "memory", "insert", "hop(\"b\", \"c\")", "hop(\"c\", \"d\")");
    run("--db", "memory", "delete", "hop(origin: \"b\")");
    run("--db", "memory", "why", "alone(\"z\")");
    run("--db", "memory", "query", "SELECT count(*) FROM total");
    summarise("--db", "memory");
    run("--help");
    try (var project = Project.open(terminal.directory(), Settings.DEFAULT);
        var port = new CommandPort(project)) {
      port.open();
      run("log");
      connectAsToPostgres(project);
    }
  }

  /** The SQL port stands in for a server, as far as the driver's start and its password. */
  private static void connectAsToPostgres(Project project) {
    String token = UUID.randomUUID().toString();
    var options =
        new SqlPortOptions("127.0.0.1", 0, new Passwords(token, token), null, failure -> {});
    try (var port = new SqlPort(project, options)) {
      String url = "postgresql://consort:%s@127.0.0.1:%s/consort".formatted(token, port.port());
      PostgresStart.tryConnecting(url);
    }
  }

  /** Asks for summaries that a view or an earlier answer can give, and for one of them again. */
  private void summarise(String... options) {
    for (String query :
        List.of(
            "SELECT name, sum(s) AS s FROM total WHERE n > 0 GROUP BY 1 ORDER BY 2 DESC",
            "SELECT origin, target, count(*) FROM hop GROUP BY 1, 2",
            "SELECT origin, count(*) FROM hop GROUP BY 1",
            "SELECT origin, count(*) FROM hop GROUP BY 1",
            "SELECT * FROM \"row\" WHERE id = 2",
            "SELECT day, sum(amount) FROM \"row\" JOIN hop ON origin = name GROUP BY 1")) {
      run(Stream.concat(Stream.of(options), Stream.of("query", query)).toArray(String[]::new));
    }
  }

  private void write(String file, String text) throws IOException {
    Files.writeString(terminal.directory().resolve(file), text);
  }

  private void run(String... arguments) {
    Main.run(terminal, arguments);
  }
}
