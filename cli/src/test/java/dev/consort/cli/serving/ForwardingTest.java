package dev.consort.cli.serving;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.cli.Main;
import dev.consort.cli.Run;
import dev.consort.cli.Starter;
import dev.consort.cli.terminal.Terminal;
import dev.consort.project.Change;
import dev.consort.project.Project;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The project is open for writing here, so a command that was not forwarded would be refused. */
class ForwardingTest {
  private static final String LINE =
      "{\"relation\":\"hop\",\"weight\":1,\"row\":{\"origin\":\"é\",\"target\":\"a\"}}\n";

  @TempDir Path root;

  @Test
  void everyCommandPrintsWhatItWouldWithoutAServer() throws Exception {
    Path alone = project("alone");
    Path served = project("served");
    try (Project project = Project.open(served);
        CommandPort port = open(project)) {
      assertThat(transcript(served)).isEqualTo(transcript(alone));
      assertThat(served.resolve("saved/hop.jsonl"))
          .hasSameTextualContentAs(alone.resolve("saved/hop.jsonl"));
      Path workbook = root.resolve("hop.xlsx");
      try (OutputStream out = Files.newOutputStream(workbook)) {
        run(served, InputStream.nullInputStream(), out, "show", "hop", "--format", "xlsx");
      }
      assertThat(Run.in(served, "delete", "hop", workbook.toString(), "--json").succeeded())
          .contains("\"rows\":0,\"inserted\":0,\"deleted\":2");
    }
  }

  @Test
  void inputThatBreaksOffIsNotApplied() throws Exception {
    Path folder = project("p");
    try (Project project = Project.open(folder);
        CommandPort port = open(project)) {
      InputStream broken =
          new InputStream() {
            @Override
            public int read() {
              throw new IllegalStateException("the caller is killed");
            }

            @Override
            public int read(byte[] bytes, int offset, int length) {
              return read();
            }
          };
      var input = new SequenceInputStream(new ByteArrayInputStream(LINE.getBytes(UTF_8)), broken);
      assertThat(run(folder, input, new ByteArrayOutputStream(), "apply", "-")).isEqualTo(1);
    }
    assertThat(Run.in(folder, "show", "hop", "--json").succeeded()).isEmpty();
  }

  @Test
  @Timeout(value = 1, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aStatementStopsWhenItsCallerIsKilled() throws Exception {
    Path folder = project("p");
    Files.writeString(
        folder.resolve("n.csv"),
        IntStream.range(0, 1000)
            .mapToObj(n -> n + "\n")
            .collect(Collectors.joining("", "n\n", "")));
    Files.writeString(folder.resolve("n.dl"), "source n(n: int) from \"n.csv\".");
    Files.writeString(
        folder.resolve("hours.sql"),
        "CREATE VIEW hours AS SELECT count(*) AS c FROM n a, n b, n c, n d WHERE a.n + b.n <> c.n * d.n;");
    var killedWhileComputing =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] bytes, int offset, int length) {
            if (new String(bytes, offset, length, UTF_8).contains("computing hours")) {
              throw new IllegalStateException("the caller is killed");
            }
          }
        };
    try (Project project = Project.open(folder);
        CommandPort port = open(project)) {
      var terminal =
          new Terminal(
              InputStream.nullInputStream(),
              OutputStream.nullOutputStream(),
              killedWhileComputing,
              folder,
              Map.of(),
              Terminal.Streams.NEITHER);
      assertThatThrownBy(() -> Forwarding.run(terminal, folder, new String[] {"sync"}))
          .hasMessage("the caller is killed");
      assertThat(project.apply(Change.insert("hop", "y", "z")).version()).isEqualTo(2);
    }
  }

  @Test
  void aCallerThatDoesNotReadHoldsNoLock() throws Exception {
    Path folder = project("p");
    Files.writeString(
        folder.resolve("long.dl"), "route(lpad(\"a\", 900000, \"b\"), X) :- hop(X, _).");
    try (Project project = Project.open(folder);
        CommandPort port = open(project)) {
      for (int i = 0; i < 12; i++) {
        project.apply(Change.insert("hop", "" + i, "z"));
      }
      List<Run> meanwhile = new ArrayList<>();
      var pager =
          new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int offset, int length) {
              if (meanwhile.isEmpty()) {
                meanwhile.add(Run.in(folder, "insert", "hop(\"y\", \"z\")"));
              }
              super.write(bytes, offset, length);
            }
          };
      run(folder, InputStream.nullInputStream(), pager, "plan", "--rows", "--format", "csv");
      assertThat(meanwhile.get(0).exit()).isZero();
      assertThat(pager.size()).isGreaterThan(12 * 900_000);
    }
  }

  @Test
  void aStrangerIsToldNothing() throws Exception {
    Path folder = project("p");
    try (Project project = Project.open(folder);
        CommandPort port = open(project)) {
      ServerAddress address = ServerAddress.find(folder);
      try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), address.port())) {
        socket.getOutputStream().write("0".repeat(address.knock().length()).getBytes(UTF_8));
        assertThat(socket.getInputStream().read()).isEqualTo(-1);
      }
    }
  }

  @Test
  void anAddressThatAKilledServerLeftIsNeverCalled() throws Exception {
    Path folder = project("p");
    try (var newcomer = ServerSocketChannel.open()) {
      newcomer.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      newcomer.configureBlocking(false);
      Files.createFile(ServerAddress.lockFile(folder));
      new ServerAddress(newcomer.socket().getLocalPort(), "knock", "answer").save(folder);
      assertThat(Run.in(folder, "verify").succeeded()).startsWith("ok");
      assertThat(newcomer.accept()).isNull();
    }
  }

  private List<String> transcript(Path folder) throws IOException {
    List<String> said = new ArrayList<>();
    Files.writeString(folder.resolve("hops.csv"), "origin,target\nb,c\n");
    Files.writeString(folder.resolve("bad.dl"), "route(A, A) :- hpo(A, _).");
    for (String command :
        List.of(
            "check",
            "insert hop hops.csv --json --strategy incremental",
            "apply - --strategy incremental",
            "delete hop missing.csv",
            "reject route(\"b\",\"c\") --strategy incremental",
            "show route",
            "show rout",
            "show route --bogus",
            "diff",
            "why route(\"é\",\"a\")",
            "export saved",
            "log",
            "verify",
            "EXCLUDE",
            "sync")) {
      if (command.equals("EXCLUDE")) {
        Files.writeString(folder.resolve("consort.toml"), "exclude = ['bad.dl']");
        continue;
      }
      var out = new ByteArrayOutputStream();
      var err = new ByteArrayOutputStream();
      var in = new ByteArrayInputStream(LINE.getBytes(UTF_8));
      var screens = new Terminal.Streams(true, true);
      String[] arguments = (command + " -C " + folder.getFileName()).split(" ", -1);
      int exit = Main.run(new Terminal(in, out, err, root, Map.of(), screens), arguments);
      said.add(
          (exit + "\n" + out.toString(ISO_8859_1) + "\n" + err.toString(ISO_8859_1))
              .replaceAll("\r\033\\[K(\\[[\\d.]+ s] [^\r]*)?", "")
              .replaceAll("\\d+ ms|\"elapsed_ms\":\\d+|\\d{4}-\\S+Z", "(time)")
              .replace(folder.toString(), "(folder)"));
    }
    assertThat(said.get(0)).startsWith("1").contains("\033[");
    return said;
  }

  private Path project(String name) {
    Starter.withKeptRows(root.resolve(name));
    Run.in(root, "-C", name, "sync").succeeded();
    return root.resolve(name);
  }

  private static CommandPort open(Project project) throws IOException, InterruptedException {
    project.groupCommit();
    CommandPort port = new CommandPort(project);
    port.open();
    return port;
  }

  private static int run(Path folder, InputStream in, OutputStream out, String... arguments) {
    var err = OutputStream.nullOutputStream();
    return Main.run(
        new Terminal(in, out, err, folder, Map.of(), Terminal.Streams.NEITHER), arguments);
  }
}
