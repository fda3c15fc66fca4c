package dev.consort.server.watching;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.consort.algebra.errors.Problem;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.server.EditedSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatcherTest {
  @TempDir Path root;
  private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();

  @Test
  void aSavedFileIsSyncedAndABadProgramLeavesTheLastGoodOneRunning() throws Exception {
    save("outside.csv", "x\n1\n");
    save("project/a.dl", "source n(x: int) from \"../outside.csv\".");
    try (Project project = Project.open(root.resolve("project"));
        Watcher watcher = watcher(project)) {
      watcher.sync();
      watcher.start(true, null);
      assertThat(next()).isEqualTo("version 1: 1 rows");
      save("outside.csv", "x\n1\n2\n");
      assertThat(next()).isEqualTo("version 2: 2 rows");
      save("project/deep/b.dl", "source m(x: int) from \"later.csv\".");
      assertThat(next()).contains("later.csv");
      save("outside.csv", "x\n1\n2\n3\n");
      assertThat(next()).isEqualTo("version 3: 3 rows");
      save("project/later.csv", "x\n");
      assertThat(next()).isEqualTo("version 4: 3 rows");
      save("project/c.dl", "nonsense");
      assertThat(next()).contains("c.dl:");
      save("project/consort.toml", "exclude = ['c.dl']");
      assertThat(next()).isEqualTo("version 4: 3 rows");
    }
  }

  @Test
  void aUrlIsRefreshedAgainAndAgainThoughItFailsInBetween() throws Exception {
    var body = new AtomicReference<>("x\n1\n");
    var site = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    site.createContext(
        "/",
        exchange -> {
          byte[] bytes = body.get().getBytes(StandardCharsets.UTF_8);
          exchange.sendResponseHeaders(200, bytes.length);
          exchange.getResponseBody().write(bytes);
          exchange.close();
        });
    site.start();
    String url = "http://127.0.0.1:" + site.getAddress().getPort() + "/n.csv";
    save("a.dl", "source n(x: int) from \"" + url + "\".");
    try (Project project = Project.open(root);
        Watcher watcher = watcher(project)) {
      project.sync();
      save("unsynced.dl", "nonsense");
      watcher.start(false, Duration.ofMillis(1));
      body.set("x\none\n");
      assertThat(next()).contains("one");
      body.set("x\n1\n2\n");
      assertThat(next()).isEqualTo("version 2: 2 rows");
    } finally {
      site.stop(0);
    }
  }

  @Test
  void aSyncThatTheDatabaseFailedIsTriedAgainWithoutASave() throws Exception {
    save("a.dl", "source n(x: int).");
    var calls = new AtomicInteger();
    try (Project project = Project.open(root);
        Watcher watcher =
            watcher(
                () -> {
                  if (calls.incrementAndGet() == 2) {
                    throw Problem.of(Problem.Category.DATABASE, "it is down").exception();
                  }
                  return project;
                })) {
      watcher.sync();
      assertThat(next()).contains("it is down");
      watcher.start(true, null);
      assertThat(next()).isEqualTo("version 1: 0 rows");
    }
  }

  @Test
  void theClockMovesWithoutBeingAsked() throws Exception {
    save("consort.toml", "database = 'memory'");
    save("n.sql", "CREATE VIEW n AS SELECT 1 AS x WHERE now() > '2020-01-01'");
    try (Project project = Project.open(root)) {
      project.sync(WriteOptions.DEFAULT.at(Instant.EPOCH));
      try (Watcher started = watcher(project)) {
        started.start(false, null);
        assertThat(next()).isEqualTo("version 2: 1 rows");
      }
    }
  }

  private Watcher watcher(Project project) {
    project
        .following()
        .health()
        .listen(new StallLog((line, problems) -> problems.forEach(problem -> heard.add(line))));
    return watcher(new EditedSettings(project));
  }

  private Watcher watcher(Supplier<Project> project) {
    return new Watcher(
        project,
        report ->
            heard.add("version " + report.version() + ": " + report.relation("n").rows() + " rows"),
        failure -> heard.add(String.valueOf(failure.getMessage())));
  }

  private String next() throws InterruptedException {
    return heard.poll(1, TimeUnit.MINUTES);
  }

  private void save(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Path draft = Files.writeString(root.resolve(".draft"), text);
    Files.move(draft, root.resolve(name), StandardCopyOption.ATOMIC_MOVE);
  }
}
