package dev.consort.project.folder;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.program.ProgramFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderTest {
  @Test
  void historyIsLimitedByAgeAndSize(@TempDir Path project) throws IOException {
    Map<String, HistoryLimits> limits =
        Map.of(
            "false", HistoryLimits.NONE,
            "{ age = '2 Weeks', size = '1GB' }",
                new HistoryLimits(Duration.ofDays(14), 1_000_000_000),
            "{ size = 500 }", new HistoryLimits(Duration.ofDays(365), 500));
    for (String written : limits.keySet()) {
      Files.writeString(project.resolve(Settings.FILE), "history = " + written);
      assertThat(Settings.read(project).history()).isEqualTo(limits.get(written));
    }
    for (String written :
        List.of(
            "'90 days'", "{ age = 90 }", "{ age = '3 months' }", "{ days = 3 }", "{ size = -1 }")) {
      Files.writeString(project.resolve(Settings.FILE), "history = " + written);
      assertThatThrownBy(() -> Settings.read(project))
          .hasMessageContaining("consort.toml:1:1: `history` must be");
    }
  }

  @TempDir Path project;

  @Test
  void explicitValuesBeatTheEnvironmentWhichBeatsTheFile() throws IOException {
    assertThat(Settings.read(project)).isEqualTo(Settings.DEFAULT);
    write(Settings.FILE, "\uFEFFname = 'carol'\r\ndatabase = 'a'\r\nprovenance = 'on-demand'");
    Settings file = Settings.read(project);
    assertThat(file)
        .isEqualTo(
            new Settings("carol", "a", "consort", List.of(), false, 256_000_000, "", List.of()));
    assertThat(
            file.withEnvironment(Map.of("CONSORT_DB", "b", "CONSORT_SCHEMA", "s")).with("c", null))
        .isEqualTo(new Settings("carol", "c", "s", List.of(), false, 256_000_000, "", List.of()));
  }

  @Test
  void reportsEveryBadSettingInPlace() throws IOException {
    write(
        Settings.FILE,
        "shema = 'a'\nexchange = 'x'\nprovenance = 'kept'\nname = 3\nexclude = ['[']");
    assertThatThrownBy(() -> Settings.read(project))
        .hasMessageContainingAll(
            "consort.toml:1:1: unknown setting `shema`",
            "did you mean `schema`",
            "consort.toml:3:1: `provenance` must be",
            "consort.toml:4:1: `name` must be a text",
            "consort.toml:5:1: invalid glob");
    write(Settings.FILE, "\nname = carol");
    assertThatThrownBy(() -> Settings.read(project)).hasMessageContaining("consort.toml:2:8");
  }

  @Test
  void webhookHostsAreHostsAndNotUrls() throws IOException {
    write(Settings.FILE, "webhook_hosts = ['example.org', '127.0.0.1:9000', '[::1]']");
    assertThat(Settings.read(project).with("other", null).webhookHosts())
        .containsExactly("example.org", "127.0.0.1:9000", "[::1]");
    for (String wrong : List.of("'https://example.org/a'", "['*.example.org']", "['']", "[1]")) {
      write(Settings.FILE, "webhook_hosts = " + wrong);
      assertThatThrownBy(() -> Settings.read(project))
          .hasMessageContaining("consort.toml:1:1: `webhook_hosts` must list hosts");
    }
  }

  @Test
  void findsProgramFilesInOrder() throws IOException {
    for (String path :
        List.of("b.dl", "a/v.SQL", ".git/x.dl", "old/m/1.sql", "x.bak.dl", "a/y.bak.dl", "c.csv")) {
      write(path, "");
    }
    Files.createSymbolicLink(project.resolve("a/loop"), project);
    write(Settings.FILE, "exclude = ['old/**', '**/*.bak.dl']");
    assertThat(ProgramFolder.read(project, Settings.read(project)))
        .map(ProgramFile::path)
        .containsExactly("a/v.SQL", "b.dl");
  }

  @Test
  void aBrokenLinkIsRefusedUnlessHiddenOrExcluded(@TempDir Path elsewhere) throws IOException {
    Path target = Files.createDirectory(elsewhere.resolve("rules"));
    Files.writeString(target.resolve("r.dl"), "");
    write("a/main.dl", "");
    Files.createSymbolicLink(project.resolve("a/rules.d"), target);
    Files.createSymbolicLink(project.resolve(".#main.dl"), elsewhere.resolve("editor's lock"));
    assertThat(ProgramFolder.read(project, Settings.DEFAULT))
        .map(ProgramFile::path)
        .containsExactly("a/main.dl", "a/rules.d/r.dl");

    Files.move(target, elsewhere.resolve("moved"));
    assertThatThrownBy(() -> ProgramFolder.read(project, Settings.DEFAULT))
        .hasMessageContainingAll("\"a/rules.d\" leads nowhere", "`exclude`");

    for (String pattern : List.of("a/rules.d", "a/rules.d/**")) {
      write(Settings.FILE, "exclude = ['" + pattern + "']");
      assertThat(ProgramFolder.read(project, Settings.read(project)))
          .map(ProgramFile::path)
          .containsExactly("a/main.dl");
    }
  }

  @Test
  void decodesProgramsAsEditorsSaveThem() throws IOException {
    Files.writeString(project.resolve("a.dl"), "é\r\n\r\nb", UTF_16);
    assertThat(ProgramFolder.read(project, Settings.DEFAULT))
        .containsExactly(new ProgramFile("a.dl", "é\n\nb\n"));
    Files.writeString(project.resolve("a.dl"), "a\n// é \n", ISO_8859_1);
    assertThatThrownBy(() -> ProgramFolder.read(project, Settings.DEFAULT))
        .hasMessageContainingAll("a.dl:2:4", "save the file as UTF-8");
  }

  private void write(String path, String text) throws IOException {
    Files.createDirectories(project.resolve(path).getParent());
    Files.writeString(project.resolve(path), text);
  }
}
