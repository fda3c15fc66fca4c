package dev.consort.cli.project;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Run;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several checkouts of one project share a PostgreSQL schema. */
class CheckoutsTest {
  private static final String PROGRAM =
      "relation seen(name: text).\nseen(\"pan\"). seen(\"yeti\").\nshare seen.\n";
  private static final String ADDED = "relation added(n: int).\n";

  @TempDir Path root;
  private String settings;
  private Path first;

  @BeforeEach
  void syncTheFirst() throws IOException, SQLException {
    PostgresCluster cluster = PostgresCluster.shared();
    settings = "database = \"" + cluster.url(cluster.createDatabase()) + "\"\n";
    first = checkout("first", PROGRAM);
    Run.in(first, "sync").succeeded();
  }

  @Test
  void oneThatIsBehindUndoesNothingAndIsShownWhatToTakeIn() throws IOException {
    Path second = checkout("second", PROGRAM);
    Run.in(second, "sync").succeeded();
    Run.in(first, "reject", "seen(\"yeti\")").succeeded();
    Files.writeString(first.resolve("main.dl"), ADDED, APPEND);
    Run.in(first, "sync").succeeded();

    for (String command : List.of("sync", "plan", "pull", "publish")) {
      assertThat(Run.in(second, command).failed())
          .as(command)
          .contains(
              "another checkout",
              "would remove curation.dl:1: reject seen(\"yeti\") by ",
              "would remove main.dl:4: relation added",
              "--overwrite");
    }
    assertThat(Run.in(second, "sync", "--json-errors").failed()).contains("other_checkout");
    Run.in(second, "refresh").succeeded();
    Run.in(second, "sync").failed();
    assertThat(Run.in(second, "show", "seen").succeeded()).doesNotContain("yeti");

    for (String file : List.of("main.dl", "curation.dl")) {
      Files.writeString(
          second.resolve(file),
          Files.readString(second.resolve(".consort/database-program/" + file)));
    }
    Run.in(second, "sync").succeeded();
    Files.writeString(second.resolve("main.dl"), PROGRAM);
    Run.in(second, "sync").succeeded();
    assertThat(Run.in(first, "sync").failed()).contains("would add main.dl:4: relation added");
  }

  @Test
  void aDecisionByOneThatIsBehindDoesNotBringItUpToDate() throws IOException {
    Path second = checkout("second", PROGRAM);
    Run.in(second, "sync").succeeded();
    Files.writeString(first.resolve("main.dl"), ADDED, APPEND);
    Run.in(first, "sync").succeeded();

    Run.in(second, "reject", "seen(\"yeti\")").succeeded();

    assertThat(Run.in(second, "sync").failed()).contains("relation added");
    Run.in(second, "sync", "--overwrite").succeeded();
    assertThat(Run.in(second, "show", "added").failed()).contains("unknown relation");
    Files.delete(second.resolve("curation.dl"));
    Run.in(second, "sync").succeeded();
    assertThat(Run.in(second, "show", "seen").succeeded()).contains("yeti");
  }

  @Test
  void aFreshCloneMayDeployAnythingButAnOldOrAnotherProgram() throws IOException {
    Run.in(checkout("deployed", PROGRAM + ADDED), "sync").succeeded();

    assertThat(Run.in(checkout("old", PROGRAM), "sync").failed()).contains("an earlier program");
    assertThat(Run.in(checkout("other", "relation apart(n: int)."), "sync").failed())
        .contains("shares no name");
    Run.in(checkout("smaller", ADDED), "sync").succeeded();
  }

  @Test
  void aFreshCloneMustAgreeWithDecisionsThatCommandsMade() throws IOException {
    String rejection = "reject seen(\"yeti\").\n";
    Run.in(first, "reject", "seen(\"yeti\")").succeeded();

    assertThat(Run.in(checkout("without", PROGRAM + ADDED), "sync").failed())
        .contains("lack a decision", "reject seen(\"yeti\") by ");
    Path with = checkout("with", PROGRAM + ADDED);
    Files.writeString(with.resolve("curation.dl"), rejection);
    Run.in(with, "sync").succeeded();

    Run.in(with, "forget", "seen(\"yeti\")").succeeded();
    assertThat(Run.in(checkout("late", PROGRAM + rejection), "sync").failed())
        .contains("lack a decision");
  }

  private Path checkout(String name, String program) throws IOException {
    Path folder = Files.createDirectory(root.resolve(name));
    Files.writeString(folder.resolve("consort.toml"), settings);
    Files.writeString(folder.resolve("main.dl"), program);
    return folder;
  }
}
