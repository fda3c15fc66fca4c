package dev.consort.cli.join;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.consort.cli.Main;
import dev.consort.cli.Run;
import dev.consort.cli.terminal.Terminal;
import dev.consort.join.JoinProgress;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JoinCommandTest {
  @TempDir Path folder;

  @BeforeEach
  void writeNumbers() throws IOException {
    Files.writeString(
        folder.resolve("n.csv"),
        IntStream.range(0, 3000).mapToObj(n -> n + "\n").collect(joining("", "n\n", "")));
  }

  @Test
  void readsNumericKeysAsSourcesDo() throws IOException {
    String join = "join l.csv n.csv --on t=n --within 0.5";
    Files.writeString(folder.resolve("l.csv"), "t;x\n2.998,75;a\n 12,25\u00a0;b\n  ;c\n");
    assertThat(run(join).succeeded().lines())
        .containsExactlyInAnyOrder("t,x,n", "\"2.998,75\",a,2999", "\" 12,25\u00a0\",b,12");
    Files.writeString(folder.resolve("l.csv"), "t;x\n1,234;a\n");
    assertThat(run(join).failed()).contains("l.csv:2:1", "1234 or 1.234", "`decimal`");
    assertThat(run(join + " --left-with decimal=,").succeeded()).endsWith("a,1\n");
    assertThat(run(join + " --left-with decimal=.").succeeded()).endsWith("a,1234\n");
    Files.writeString(folder.resolve("l.csv"), "t;x\nNA;a\n");
    assertThat(run(join).failed()).contains("is not a number", "`null`");
  }

  @ParameterizedTest
  @ValueSource(strings = {"rpj", "xjoin", "hmj"})
  void spillsAndLeavesNothingBehind(String algorithm) throws IOException {
    Path spill = Files.createDirectory(folder.resolve("spill"));
    String command = "join n.csv n.csv --on n --within 1 --memory-rows 100 --spill-dir spill";
    assertThat(run(command + " --algorithm " + algorithm).succeeded().lines().skip(1))
        .hasSize(3 * 3000 - 2)
        .doesNotHaveDuplicates();
    assertThat(spill).isEmptyDirectory();
  }

  @Test
  void printsUnmatchedRowsInEveryFormat() throws IOException {
    Files.writeString(
        folder.resolve("l.jsonl"), "{\"k\":{\"n\":[1]}}\n{\"k\":{\"n\":[-1]}}\n{\"k\":null}\n");
    String join = "join l.jsonl n.csv --on k.n[0]=n --left-columns k.n[0] ";
    for (String json : List.of("--format json", "--json")) {
      assertThat(run(join + "--left " + json).succeeded().lines())
          .containsExactlyInAnyOrder(
              "{\"k.n[0]\":1,\"n\":\"1\"}",
              "{\"k.n[0]\":-1,\"n\":null}",
              "{\"k.n[0]\":null,\"n\":null}");
    }
    assertThat(run(join + "--left --format tsv").succeeded().lines())
        .containsExactlyInAnyOrder("k.n[0]\tn", "1\t1", "-1\t", "\t");
    assertThat(run(join + "--anti").succeeded().lines())
        .containsExactlyInAnyOrder("k.n[0]", "-1", "\"\"");
    assertThat(run(join + "--right --limit 5").succeeded().lines()).hasSize(6);
    assertThat(run("join l.jsonl n.csv --on k.m=n").failed()).contains("no column named \"k.m\"");
  }

  @ParameterizedTest
  @CsvSource({
    "--left --anti, only one of",
    "--anti --right-columns n, takes no --right-columns",
    "--left-columns= --right-columns=, no column to print",
    "--within 5y, a time such as",
    "--within 1s, n.csv:2:1",
    "--left-columns m, no column named \"m\""
  })
  void refusesWhatCannotBeJoined(String options, String fault) {
    Run run = run("join n.csv n.csv --on n " + options);
    assertThat(run.exit()).isPositive();
    assertThat(run.err()).contains(fault);
  }

  @Test
  void readsStandardInputAndStopsAtTheLimit() {
    Run run = Run.withInput("n\n7\n7\n7\n", folder, "join", "-", "n.csv", "--on=n", "--limit=2");
    assertThat(run.succeeded()).isEqualTo("n,right_n\n7,7\n7,7\n");
    assertThat(run("join n.csv n.csv --on n --limit 0").succeeded()).isEqualTo("n,right_n\n");
  }

  @Test
  void anOptionSettlesOneSidesEncoding() throws IOException {
    Files.write(folder.resolve("old.csv"), "1;é\n".getBytes(ISO_8859_1));
    String command = "join old.csv n.csv --on column1=n --left-with header=false";
    assertThat(run(command).failed()).contains("old.csv:1:3", "`encoding`");
    assertThat(run(command + " --left-with encoding=latin1").succeeded()).endsWith("\n1,é,1\n");
  }

  @Test
  void aDownloadThatBreaksOffFailsWithoutShowingItsPassword() throws IOException {
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, 1000);
          exchange.getResponseBody().write("n\n1\n".getBytes(UTF_8));
          exchange.getResponseBody().flush();
          exchange.getResponseBody().close();
        });
    server.start();
    try {
      String url = "http://u:secret@127.0.0.1:" + server.getAddress().getPort() + "/n.csv";
      assertThat(run("join n.csv " + url + " --on n").failed())
          .contains("broke off")
          .doesNotContain("secret");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aClosedPipeEndsItQuietly() {
    var closed =
        new OutputStream() {
          @Override
          public void write(int next) throws IOException {
            throw new IOException("Broken pipe");
          }
        };
    var err = new ByteArrayOutputStream();
    var terminal =
        new Terminal(
            InputStream.nullInputStream(), closed, err, folder, Map.of(), Terminal.Streams.NEITHER);
    assertThat(Main.run(terminal, "join", "n.csv", "n.csv", "--on", "n")).isZero();
    assertThat(err.toString(UTF_8)).doesNotContain("error");
  }

  @ParameterizedTest
  @CsvSource({
    "n.csv n.csv --on nn=n, 1, did you mean",
    "n.csv none.csv --on n, 1, no such file",
    "n.csv n.csv --on n --memory-rows 1 --spill-dir none, 1, no such folder",
    "- - --on n, 2, only one",
    "n.csv n.csv --on n=, 2, --on takes",
    "n.csv n.csv --on n --within -1, 2, zero or more",
    "n.csv n.csv --on n --memory-rows 0, 2, at least 1",
    "n.csv n.csv --on n --with seperator=;, 2, did you mean",
  })
  void refusesWhatIsWrong(String arguments, int exit, String message) {
    Run run = run("join " + arguments);
    assertThat(run.err()).contains(message);
    assertThat(run.exit()).isEqualTo(exit);
  }

  @Test
  void describesProgress() {
    assertThat(ProgressLine.describe(new JoinProgress(1000, 2, 3, 4_500_000)))
        .isEqualTo("1,000 + 2 rows in, 3 out, 4.5 MB spilled");
  }

  private Run run(String command) {
    return Run.in(folder, command.split(" "));
  }
}
