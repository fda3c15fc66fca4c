package dev.consort.cli.faults;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Checkout;
import dev.consort.cli.Run;
import dev.consort.testing.Archives;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a released version wrote still opens, and goes on as it did under that version. */
class ReleasedFormatsTest {
  private static final Path FIXTURES = Checkout.ROOT.resolve("cli/src/test/resources/released");
  private static final Pattern WORD = Pattern.compile("'([^']*)'|\\S+");

  /** A conflict of one row with an unknown and one that knows it. Those two now merge. */
  private static final String ONLY_YIELDS =
      "(?m)^(?!.*\"outcome\":\"(lost|tied|accepted)\").*\"outcome\":\"yielded\".*\n";

  @TempDir Path scratch;

  static List<String> archives() throws IOException {
    try (Stream<Path> files = Files.walk(FIXTURES)) {
      return files
          .map(file -> FIXTURES.relativize(file).toString())
          .filter(name -> name.matches("\\d+.*\\.zip"))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("archives")
  void opensAndGoesOn(String archive) throws Exception {
    Path carol = restore(FIXTURES.resolve(archive));

    String log = Run.in(carol, "log", "--format", "json").succeeded();
    assertThat(Run.in(carol, "diff").failed()).contains("a sync is due");

    Run.in(carol, "sync").succeeded();
    Run.in(carol, "sync").succeeded();

    assertThat(Run.in(carol, "log", "--format", "json").succeeded())
        .as("one version builds the rows again")
        .contains(log)
        .hasLineCount((int) log.lines().count() + 1);
    Run upgraded = Run.in(carol, "diff", "--from", String.valueOf(log.lines().count()));
    assertThat(upgraded.succeeded()).isEmpty();
    assertThat(upgraded.err()).contains("was built by another release");
    assertThat(Run.in(carol, "diff", "--from", "1").failed())
        .contains("the oldest is version " + log.lines().count());

    replay(Files.readString(scratch.resolve("session.txt")), carol);
    aLatecomerPullsTheSameRows(carol);
    editsBuildOnTheStoredRows(carol);
  }

  @Test
  void movesToAnotherDatabaseAndGoesOnThere() throws Exception {
    Path carol = restore(FIXTURES.resolve("1/embedded-provenance.zip"));
    String log = Run.in(carol, "log", "--format", "json").succeeded();

    assertThat(Run.in(carol, "move", "memory").succeeded()).contains("now names the new database");

    assertThat(Run.in(carol, "log", "--format", "json").succeeded()).contains(log);
    Run.in(carol, "sync").succeeded();
    replay(Files.readString(scratch.resolve("session.txt")), carol);
  }

  private static void replay(String session, Path project) {
    List<String> exchanges = List.of(session.substring("$ ".length()).split("(?m)^\\$ ", -1));
    assertThat(exchanges).hasSizeGreaterThan(50);
    for (String exchange : exchanges) {
      String[] typedAndPrinted = exchange.split("\n", 2);
      String printed = Run.in(project, words(typedAndPrinted[0])).succeeded();
      if (typedAndPrinted[0].startsWith("diff")) {
        assertThat(printed).as("the rows that building them again changed").isEmpty();
      } else if (typedAndPrinted[0].startsWith("conflicts")) {
        assertThat(asReleased(printed)).isEqualTo(typedAndPrinted[1].replaceAll(ONLY_YIELDS, ""));
      } else if (!typedAndPrinted[1].equals("...\n")) {
        assertThat(printed).as(typedAndPrinted[0]).isEqualTo(typedAndPrinted[1]);
      }
    }
  }

  /** Conflicts without what has been added since: stale acceptances, claimants and decisions. */
  private static String asReleased(String conflicts) {
    return conflicts
        .replaceAll("(?m)^.*\"status\":\"stale\".*\"verdict\":\"accept\".*\n", "")
        .replaceAll(",\"claimed_by\":\\[[^]]*]|,\"decision\":(null|\\{[^}]*})", "");
  }

  private void aLatecomerPullsTheSameRows(Path carol) throws IOException {
    Path late = Files.createDirectory(scratch.resolve("late"));
    Files.write(
        late.resolve("consort.toml"),
        Files.readAllLines(carol.resolve("consort.toml")).stream()
            .filter(line -> line.startsWith("exchange"))
            .toList());
    Files.writeString(late.resolve("main.dl"), "peer alice. peer carol.");
    Run.in(late, "pull").succeeded();
    assertThat(show(late, "alice.species")).isNotEmpty().isEqualTo(show(carol, "alice.species"));
    assertThat(show(late, "carol.totals")).isNotEmpty().isEqualTo(show(carol, "totals"));
  }

  private static void editsBuildOnTheStoredRows(Path carol) throws IOException {
    Files.writeString(carol.resolve("main.dl"), "[self] ancestor(T, T) :- note(T, _).\n", APPEND);
    Files.writeString(
        carol.resolve("views.sql"), "CREATE VIEW ids AS SELECT id FROM sale;", APPEND);
    Files.writeString(carol.resolve("data/edge.csv"), "yew,tree\n", APPEND);
    Run.in(carol, "sync", "--strategy", "incremental").succeeded();
    assertThat(show(carol, "ancestor"))
        .contains("{\"term\":\"oak\",\"above\":\"oak\"}", "{\"term\":\"yew\",\"above\":\"plant\"}");
    Run.in(carol, "verify").succeeded();
  }

  private Path restore(Path archive) throws IOException, SQLException {
    Archives.unpack(archive, scratch);
    Path project = scratch.resolve("carol");
    if (Files.exists(scratch.resolve("dump.sql"))) {
      String url = PostgresCluster.shared().url(Archives.load(scratch.resolve("dump.sql")));
      Files.write(
          project.resolve("consort.toml"),
          List.of("database = \"" + url + "\"", "exchange = \"" + url + "\""),
          APPEND);
    }
    return project;
  }

  private static String show(Path project, String name) {
    return Run.in(project, "show", name, "--format", "json").succeeded();
  }

  private static String[] words(String line) {
    return WORD.matcher(line)
        .results()
        .map(word -> word.group(1) == null ? word.group() : word.group(1))
        .toArray(String[]::new);
  }
}
