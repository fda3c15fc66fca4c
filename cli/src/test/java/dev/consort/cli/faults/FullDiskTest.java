package dev.consort.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.consort.cli.Run;
import dev.consort.cli.faults.Site.Engine;
import dev.consort.testing.PostgresCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * On a full disk a write either succeeds, or says why not and changes nothing. {@code
 * -DfullDisks=all} tries every write on each engine with ever more space, until it fits.
 */
@EnabledOnOs(OS.LINUX)
class FullDiskTest {
  private static final boolean TRIES_ALL = System.getProperty("fullDisks") != null;
  private static final int PAGE = 4096;
  private static final List<Write> FEW =
      List.of(Write.INIT, Write.FIRST_SYNC, Write.REJECT, Write.PUBLISH, Write.EXPORT);

  @TempDir Path scratch;
  private final Map<Engine, Site> originals = new EnumMap<>(Engine.class);

  @TestFactory
  List<DynamicTest> aWriteThatDoesNotFitChangesNothing() {
    List<DynamicTest> tests = new ArrayList<>();
    for (Engine engine :
        TRIES_ALL ? List.of(Engine.values()) : List.of(Engine.EMBEDDED, Engine.MEMORY)) {
      for (Write write : TRIES_ALL ? List.of(Write.values()) : FEW) {
        tests.add(dynamicTest(engine + " " + write, () -> squeeze(engine, write)));
      }
    }
    return tests;
  }

  @Test
  void aDecisionThatOnlyTheFileCannotTakeIsRefused() throws Exception {
    try (var disk = SmallDisk.at(scratch.resolve("disk"))) {
      Path project = disk.path();
      PostgresCluster cluster = PostgresCluster.shared();
      String url = cluster.url(cluster.createDatabase());
      String comments = "// A long file.\n".repeat(1000);
      Files.writeString(project.resolve("main.dl"), "source s(n: int).");
      Files.writeString(project.resolve("curation.dl"), comments);
      Run.in(project, "--db", url, "sync").succeeded();

      disk.leaveFree(2 * PAGE);
      assertThat(Run.in(project, "--db", url, "accept", "s(1)").failed())
          .contains(disk.complaint());
      assertThat(Run.in(project, "--db", url, "show", "s", "--json").succeeded()).isEmpty();
      assertThat(project.resolve("curation.dl")).hasContent(comments);
    }
  }

  @Test
  void aPublicationThatOnlyTheDatabaseCannotRecordIsCarriedOn() throws Exception {
    try (var disk = SmallDisk.at(scratch.resolve("disk"))) {
      assumeTrue(disk.isMounted(), "this user may not mount a file system");
      Path project = disk.path();
      Path exchange = Files.createDirectory(scratch.resolve("exchange"));
      Files.writeString(
          project.resolve("consort.toml"), "name = 'a'\nexchange = '" + exchange + "'");
      Files.writeString(project.resolve("main.dl"), "source s(n: int). share s.");
      Run.in(project, "sync").succeeded();

      disk.leaveFree(PAGE);
      assertThat(Run.in(project, "publish").failed())
          .contains(disk.complaint(), "publication 1 is whole");
      disk.makeRoom();
      assertThat(Run.in(project, "publish").succeeded()).contains("published a 2");
    }
  }

  @Test
  void spillingThatDoesNotFitChangesNothing() throws Exception {
    try (var disk = SmallDisk.at(scratch.resolve("disk"))) {
      Path project = disk.path();
      writePairs(project, 2);
      Run.in(project, "sync").succeeded();
      writePairs(project, 3000);
      disk.leaveFree(4 << 20);
      assertThat(Run.in(project, "--db", "embedded?memory_limit=40MB&threads=1", "sync").failed())
          .containsAnyOf(disk.complaint(), "disk to spill to");
      assertThat(Run.in(project, "show", "pair", "--json").succeeded()).hasLineCount(4);
      assertThat(project.resolve(".consort/consort.duckdb.tmp")).doesNotExist();
    }
  }

  @Test
  void aCommitThatRunsOutOfMemorySaysHowToGiveItMore() throws Exception {
    Files.writeString(scratch.resolve("main.dl"), "source note(text: text) from \"note.csv\".");
    var random = new Random(1);
    List<String> lines = new ArrayList<>(List.of("text"));
    for (byte[] bytes = new byte[50_000]; lines.size() < 400; ) {
      random.nextBytes(bytes);
      lines.add(HexFormat.of().formatHex(bytes));
    }
    Files.write(scratch.resolve("note.csv"), lines);

    assertThat(Run.in(scratch, "--db", "embedded?memory_limit=24MB&threads=1", "sync").failed())
        .contains("ran out of memory", "Failed to commit", "raise its limit");
    assertThat(Run.in(scratch, "sync").succeeded()).contains("version 1");
  }

  @Test
  void aServerWhoseDiskIsFullKeepsTheOldVersion() throws Exception {
    PostgresCluster cluster = PostgresCluster.shared();
    // The server's account must be able to reach it.
    Files.setPosixFilePermissions(scratch, PosixFilePermissions.fromString("rwx--x--x"));
    try (var disk = SmallDisk.at(scratch.resolve("disk"))) {
      assumeTrue(disk.isMounted(), "this user may not mount a file system");
      Path space = Files.createDirectory(disk.path().resolve("space"));
      Files.setOwner(space, Files.getOwner(dataFolder(cluster)));
      Site.administer("CREATE TABLESPACE small LOCATION '" + space + "'");
      Site.administer("CREATE DATABASE cramped TABLESPACE small");
      try {
        String url = cluster.url("cramped");
        writePairs(scratch, 2);
        Run.in(scratch, "--db", url, "sync").succeeded();
        writePairs(scratch, 200);
        disk.leaveFree(100 * PAGE);
        assertThat(Run.in(scratch, "--db", url, "sync").failed()).contains(disk.complaint());
        assertThat(Run.in(scratch, "--db", url, "show", "pair", "--json").succeeded())
            .hasLineCount(4);
        disk.makeRoom();
        assertThat(Run.in(scratch, "--db", url, "sync").succeeded()).contains("version 2");
      } finally {
        Site.administer("DROP DATABASE cramped WITH (FORCE)");
        Site.administer("DROP TABLESPACE small");
      }
    }
  }

  private void squeeze(Engine engine, Write write) throws Exception {
    try (var disk = SmallDisk.at(scratch.resolve("disk"))) {
      if (!originals.containsKey(engine)) {
        originals.put(engine, Site.original(scratch.resolve(engine.name()), engine));
      }
      Path folder = disk.path().resolve("copy");
      Outcomes outcomes;
      try (Site site = originals.get(engine).copyFor(write, folder)) {
        Map<String, Object> before = site.state(scratch);
        site.attempt().succeeded();
        outcomes = new Outcomes(before, site.state(scratch));
      }
      boolean fits = false;
      for (long pages = 1; !fits && (TRIES_ALL || pages == 1); pages *= 2) {
        try (Site site = originals.get(engine).copyFor(write, folder)) {
          disk.leaveFree((TRIES_ALL ? pages - 1 : pages) * PAGE);
          Run run = site.attempt();
          disk.makeRoom();
          fits = outcomes.tookEffect(site, scratch);
          if (fits || write == Write.QUERY) {
            run.succeeded();
          } else {
            assertThat(run.failed()).contains(disk.complaint());
          }
        }
      }
    }
  }

  private static void writePairs(Path project, int numbers) throws Exception {
    Files.writeString(
        project.resolve("main.dl"),
        "source n(n: int) from \"n.csv\". relation pair(a: int, b: int). pair(A, B) :- n(A), n(B).");
    Files.writeString(
        project.resolve("n.csv"),
        IntStream.range(0, numbers)
            .mapToObj(n -> n + "\n")
            .collect(Collectors.joining("", "n\n", "")));
  }

  private static Path dataFolder(PostgresCluster cluster) throws SQLException {
    try (Connection connection = cluster.connect("postgres");
        Statement statement = connection.createStatement();
        ResultSet setting = statement.executeQuery("SHOW data_directory")) {
      setting.next();
      return Path.of(setting.getString(1));
    }
  }
}
