package dev.consort.cli.serving;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Main;
import dev.consort.cli.Run;
import dev.consort.cli.Starter;
import dev.consort.server.http.Tokens;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServeCommandTest {
  @TempDir Path folder;
  @TempDir Path temporary;

  @Test
  void servesWatchesTakesCommandsAndStopsOnASignal() throws Exception {
    Starter.withKeptRows(folder);
    ProcessBuilder command = consort("serve", "--port", "0", "--watch");
    command.environment().put("CONSORT_READ_TOKEN", "chosen");
    Process server = command.start();
    try {
      BufferedReader out = server.inputReader(UTF_8);
      URI address = URI.create(out.readLine().replace("serving on ", ""));
      String token = out.readLine().replace("token: ", "");
      assertThat(out.readLine()).isEqualTo("page: " + address + "#token=" + token);
      assertThat(address.getHost()).isEqualTo("127.0.0.1");
      assertThat(List.of(status(address, token), status(address, "chosen"), status(address, "x")))
          .containsExactly(200, 200, 401);
      Path file = ServerAddress.file(folder);
      assertThat(Files.getPosixFilePermissions(file))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
      assertThat(file).content().doesNotContain(token);
      assertThat(KeptTokens.file(folder)).content().contains(token).doesNotContain("chosen");

      Path loaded = temporary.resolve("classes.txt");
      ProcessBuilder insert = consort("insert", "hop", "/dev/stdin");
      insert.command().add(1, "-Xlog:class+load:file=" + loaded);
      insert.redirectInput(
          Files.writeString(temporary.resolve("in"), "origin,target\na,b\n").toFile());
      assertThat(insert.start().waitFor()).isZero();
      assertThat(loaded).content().contains("Forwarding").doesNotContain("duckdb", "javalin");

      Files.writeString(folder.resolve("more.dl"), "route(\"c\", \"d\").");
      assertThat(
              server
                  .errorReader(UTF_8)
                  .lines()
                  .filter(line -> line.startsWith("version 3"))
                  .findFirst())
          .contains("version 3: route +1 -0");
      assertThat(Run.in(folder, "show", "route", "--format", "csv").succeeded())
          .isEqualTo("origin,target\na,b\nc,d\n");
      assertThat(Run.in(folder, "serve", "--port", "0", "--new-tokens").failed())
          .contains("already has a server");
      assertThat(KeptTokens.file(folder)).content().contains(token);

      server.toHandle().destroy();
      assertThat(server.waitFor()).isZero();
      assertThat(out.readLine()).isNull();
      assertThat(file).doesNotExist();
      assertThat(folder.resolve(".consort/consort.duckdb.wal")).doesNotExist();
    } finally {
      server.destroyForcibly().waitFor();
    }
  }

  @Test
  void routesInAFolderWithNoProgram() throws Exception {
    Files.createDirectory(folder.resolve(".consort"));
    Tokens old = KeptTokens.renew(folder);
    ProcessBuilder command = consort("serve", "--port", "0", "--new-tokens");
    command.environment().put("CONSORT_TOKEN", "chosen");
    Process server = command.start();
    try {
      URI address = URI.create(server.inputReader(UTF_8).readLine().replace("serving on ", ""));
      assertThat(status(address, old.readOnly())).isEqualTo(401);
      assertThat(status(address, KeptTokens.load(folder, note -> {}).readOnly())).isEqualTo(200);
      var request =
          (HttpURLConnection)
              address.resolve("api/broker/messages").toURL().openConnection(Proxy.NO_PROXY);
      request.setRequestProperty("Authorization", "Bearer chosen");
      request.setDoOutput(true);
      request.getOutputStream().write("<a/>".getBytes(UTF_8));
      assertThat(request.getInputStream()).hasContent("{\"message\":1,\"results\":0,\"failed\":0}");
      assertThat(
              server
                  .errorReader(UTF_8)
                  .lines()
                  .filter(line -> line.contains("only routes"))
                  .findFirst())
          .isPresent();

      Files.writeString(folder.resolve("a.dl"), "source a(n: int).");
      assertThat(Run.in(folder, "sync").succeeded()).contains("version 1");
    } finally {
      server.destroyForcibly().waitFor();
    }
  }

  @Test
  void tokensAreKeptWhileTheyAreWholeAndSecret() throws IOException {
    Files.createDirectory(folder.resolve(".consort"));
    Path file = KeptTokens.file(folder);
    List<String> notes = new ArrayList<>();
    Tokens first = KeptTokens.load(folder, notes::add);
    assertThat(KeptTokens.load(folder, notes::add)).isEqualTo(first);
    assertThat(file.resolveSibling(".gitignore")).hasContent("*");

    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
    assertThat(KeptTokens.load(folder, notes::add)).isNotEqualTo(first);
    assertThat(Files.getPosixFilePermissions(file))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    Files.writeString(file, "a\nb\n");
    assertThat(KeptTokens.load(folder, notes::add).full()).hasSize(48);
    assertThat(notes)
        .containsExactly(
            "the tokens are new, since .consort/tokens was open to others",
            "the tokens are new, since .consort/tokens was damaged");
  }

  @Test
  void badOptionsAndABadFirstProgramAreRefused() throws IOException {
    assertThat(Run.in(folder, "serve", "--port", "0", "--watch").failed())
        .contains("no .dl or .sql file");
    assertThat(Run.in(folder, "serve", "--every", "30").exit()).isEqualTo(Main.BAD_USAGE);
    assertThat(Run.in(folder, "serve", "--port", "65536").exit()).isEqualTo(Main.BAD_USAGE);
    Files.writeString(folder.resolve("a.dl"), "nonsense");
    assertThat(Run.in(folder, "serve", "--port", "0").failed()).contains("a.dl:");
  }

  private ProcessBuilder consort(String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + temporary,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    command.addAll(List.of(arguments));
    ProcessBuilder process = new ProcessBuilder(command).directory(folder.toFile());
    process.environment().keySet().removeIf(name -> name.startsWith("CONSORT_"));
    return process;
  }

  private static int status(URI address, String token) throws IOException {
    var request =
        (HttpURLConnection) address.resolve("api/metrics").toURL().openConnection(Proxy.NO_PROXY);
    request.setRequestProperty("Authorization", "Bearer " + token);
    return request.getResponseCode();
  }
}
