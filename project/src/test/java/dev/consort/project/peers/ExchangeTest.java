package dev.consort.project.peers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.Digests;
import dev.consort.algebra.plan.Method;
import dev.consort.project.Change;
import dev.consort.project.Peers;
import dev.consort.project.RelationReport;
import dev.consort.project.WriteOptions;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExchangeTest {
  private static final String ALICE = "source s(x: int). share s. ";
  private static final String BOB = "peer alice. relation r(x: int). r(X) :- alice.s(X).";

  @TempDir Path root;
  private Lab alice;
  private Lab bob;

  @BeforeEach
  void publishOnce() {
    alice = Lab.in(root, "alice", ALICE).apply(Change.insert("s", 1));
    alice.publish();
    bob = Lab.in(root, "bob", BOB);
    bob.pull();
  }

  @AfterEach
  void close() {
    alice.close();
    bob.close();
  }

  @Test
  void nothingUnsharedIsInTheExchange() throws IOException, SQLException {
    Lab.write(
        alice.folder().resolve("SECRET-path.csv"),
        "name,note\nPan,SECRET column\nSECRET rejected,x\n");
    Lab.write(
        alice.folder().resolve("v.sql"),
        "CREATE VIEW total AS SELECT count(*) AS n FROM secret_source;");
    alice.edit(
        ALICE
            + """
            source seen(name: text) from "SECRET-path.csv" by zoo. // SECRET comment
            source secret_source(name: text) by secret_peer.
            relation named(name: text). relation secret_relation(name: text).
            [open] named(N) :- /* SECRET */ seen(N).
            [secret_rule] secret_relation(N) :- secret_source(N).
            secret_relation("SECRET fact").
            reject seen("SECRET rejected"). reject secret_relation("SECRET decision"). reject named("Pongo").
            distrust named via secret_rule. distrust named from secret_peer. distrust secret_peer.
            key named(name). prefer secret_peer > zoo.
            share seen. share named. share rows total.
            """);
    alice.apply(Change.insert("secret_source", "SECRET row")).publish();

    String all = everythingIn(root.resolve("exchange"));

    assertThat(all)
        .contains(
            "Pan",
            "[open] named(N) :- seen(N).",
            "reject named(\"Pongo\").",
            "prefer zoo.",
            "source total(n: int).");
    assertThat(all.toLowerCase(Locale.ROOT))
        .doesNotContain("secret", root.toString().toLowerCase(Locale.ROOT));
  }

  @Test
  void aPublicationHoldsOnlyTheChangeAndALatecomerStartsFromASnapshot() throws IOException {
    assertThat(alice.publish().isNew()).isFalse();
    alice.apply(Change.insert("s", 2), Change.insert("s", 2)).publish();
    assertThat(publication(2).toFile().list())
        .containsExactlyInAnyOrder("manifest.json", "manifest.sha256", "s.change.parquet");
    alice.apply(Change.delete("s", 1)).publish(Peers.PublishOption.SNAPSHOT);
    alice.apply(Change.insert("s", 3)).publish();

    assertThat(bob.project().peers().list()).containsExactly(new Peers.Status("alice", 1, 4));
    assertThat(bob.pull().relation("r"))
        .isEqualTo(new RelationReport("r", Method.INCREMENTAL, 2, 2, 1));
    Files.delete(publication(1).resolve("s.snapshot.parquet"));
    Files.delete(publication(2).resolve("s.change.parquet"));
    try (Lab late = Lab.in(root, "late", BOB)) {
      late.pull();
      assertThat(late.rows("alice.s"))
          .isEqualTo(bob.rows("alice.s"))
          .containsExactly("[2]", "[2]", "[3]");
    }
  }

  @Test
  void aPullOfRowsAloneCompilesNothingAndReadsNoEarlierPublication() throws IOException {
    alice.apply(Change.insert("s", 2)).publish();
    bob.pull();
    alice.apply(Change.insert("s", 3)).publish();
    Files.move(publication(1), root.resolve("away"));
    List<String> activities = new ArrayList<>();
    WriteOptions watched = Lab.INCREMENTAL.reportingTo(activities::add);

    assertThat(bob.project().peers().pull(Set.of(), watched).version()).isEqualTo(4);

    assertThat(activities).containsExactly("pulling alice.s", "computing r", "committing");
    assertThat(bob.rows("r")).containsExactly("[1]", "[2]", "[3]");
    assertThat(bob.project().peers().list()).containsExactly(new Peers.Status("alice", 3, 3));
    assertThat(bob.pull().version()).isEqualTo(4);
  }

  @Test
  void aPublicationThatChangesNoRowIsStillOneVersion() {
    alice.apply(Change.insert("s", 2)).publish();
    alice.apply(Change.delete("s", 2)).publish();

    assertThat(bob.pull().version()).isEqualTo(3);
    assertThat(bob.project().peers().list()).containsExactly(new Peers.Status("alice", 3, 3));
  }

  @Test
  void aDamagedMissingOrNewerPublicationIsNamedAndChangesNothing() throws IOException {
    alice.apply(Change.insert("s", 2)).publish();
    alice.apply(Change.insert("s", 3)).publish();
    Path manifest = publication(3).resolve("manifest.json");
    String text = Files.readString(manifest);

    refusedWith(
        manifest,
        text.replace("\"format\":1", "\"format\":2"),
        "alice's publication 3 has format 2");
    refusedWith(
        manifest, text.replace("\"rows\":3", "\"rows\":4"), "alice's publication 3 is damaged");
    refusedWith(
        publication(2).resolve("s.change.parquet"), "junk", "alice's publication 2 is damaged");
    Files.move(publication(2), root.resolve("away"));
    assertThatThrownBy(bob::pull).hasMessageContaining("alice's publication 2 is damaged");

    assertThat(bob.pull("alice").version()).isEqualTo(2);
    Files.move(root.resolve("away"), publication(2));
    assertThat(bob.pull().relation("r").rows()).isEqualTo(3);
  }

  @Test
  void aPulledProgramIsConfined() throws IOException {
    bob.edit(BOB + " relation private(x: int). private(7).");
    alice.edit(ALICE + " relation t(x: int). share t.").publish();
    Map<String, String> causes =
        Map.of(
            "source f(x: int) from \"rules.dl\".", "cannot read a file",
            "t(X) :- private(X).", "unknown relation `private`",
            "peer bob. bob.r(9).", "only bob can add rows",
            "peer bob. reject bob.r(1).", "only bob can decide",
            "assert empty s.", "cannot hold an assertion",
            "source lacking(x: int).", "has no rows for it",
            "t(X) :- s(X), !t(X).", "negation in a cycle");
    String program = Files.readString(publication(2).resolve("program.txt"));

    for (Map.Entry<String, String> cause : causes.entrySet()) {
      forge(2, program + cause.getKey());
      assertThatThrownBy(bob::pull)
          .hasMessageContainingAll(cause.getValue(), "alice's publication 2", "--hold alice");
    }

    forge(2, program + "peer bob. t(X) :- bob.private(X).");
    bob.pull();
    assertThat(bob.rows("alice.t")).isEmpty();
  }

  @Test
  void aPublicationThatBreaksAReaderIsNamed() {
    alice.edit("source s(x: int, y: text). share s.").publish();

    assertThatThrownBy(bob::pull)
        .hasMessageContainingAll("has 2 columns", "alice's publication 2 is new");

    Lab.write(bob.folder().resolve("rules.dl"), BOB.replace("s(X)", "s(x: X)"));
    assertThat(bob.pull().relation("r").inserted()).isZero();
    assertThat(bob.rows("alice.s")).containsExactly("[1, null]");
  }

  @Test
  void anotherProjectOfTheSameNameCannotForkHistory() {
    try (Lab twin =
        Lab.in(root.resolve("twin"), "alice", "../exchange", "")
            .edit(ALICE)
            .apply(Change.insert("s", 9))) {
      assertThatThrownBy(twin::publish).hasMessageContaining("which this project did not make");

      assertThat(twin.publish(Peers.PublishOption.ADOPT).number()).isEqualTo(2);
    }
    assertThatThrownBy(alice.apply(Change.insert("s", 2))::publish)
        .hasMessageContaining("which this project did not make");
    bob.pull();
    assertThat(bob.rows("r")).containsExactly("[9]");
  }

  @Test
  void aPublisherCutOffBeforeItsCommitCarriesOn() throws IOException {
    alice.apply(Change.insert("s", 2)).close();
    Path database = alice.folder().resolve(".consort/consort.duckdb");
    Path before = Files.copy(database, root.resolve("before"));
    alice.publish();
    alice.close();
    Files.move(before, database, StandardCopyOption.REPLACE_EXISTING);
    String attempt =
        Files.readString(publication(2).resolve("manifest.json"))
            .replaceAll(".*\"attempt\":\"([^\"]+).*", "$1");
    Lab.write(alice.folder().resolve(".consort/publish.attempt"), attempt + "\n");
    Lab.write(root.resolve("exchange/alice/.draft-1/manifest.json"), "half");

    assertThat(alice.apply(Change.delete("s", 2), Change.insert("s", 3)).publish().number())
        .isEqualTo(3);

    bob.pull();
    assertThat(bob.rows("r")).containsExactly("[1]", "[3]");
  }

  @Test
  void aDeletedRowLeavesACycleAndUnpublishedRowsNeverEnterIt() {
    alice
        .edit(ALICE + " peer bob. relation t(x: int). t(X) :- s(X). t(X) :- bob.r(X). share t.")
        .publish();
    bob.edit("peer alice. relation r(x: int). share r.").pull();
    bob.edit("peer alice. relation r(x: int). r(X) :- alice.t(X). share r.").publish();
    alice.apply(Change.insert("s", 2), Change.delete("s", 1)).pull();
    assertThat(alice.rows("bob.r")).containsExactly("[1]");

    alice.publish();
    alice.pull();

    assertThat(alice.rows("t")).isEqualTo(alice.rows("bob.r")).containsExactly("[2]");
  }

  @Test
  void whatCannotStandAloneCannotBeShared() {
    assertThatThrownBy(
            () -> alice.edit("source s(x: int). relation t(x: int). t(X) :- s(X). share t."))
        .hasMessageContaining("reads `s`, which is not shared");
    assertThatThrownBy(alice::publish).hasMessageContaining("edited since it was last synced");

    bob.edit("peer alice. relation r(x: int). share r.");
    alice.edit(ALICE + " peer bob. relation t(x: int). t(X) :- bob.r(X). share rows t.").publish();
    bob.pull();
    bob.edit("peer alice. relation r(x: int). r(X) :- alice.t(X). share r.").publish();
    assertThatThrownBy(alice::pull).hasMessageContaining("depends on its own publication");
  }

  @Test
  void aSharedRelationCannotNeedWhatSharedRowsLeaveOut() {
    String program =
        ALICE
            + """
            source his(x: int) by zoo. share rows his.
            relation u(x: int, c: text). [guess] exists C: u(X, C) :- s(X). share rows u.
            relation middle(x: int). middle(X) :- his(X). share middle.
            relation t(x: int). t(X) :- s(X). share t.
            """;
    for (String needy :
        List.of(
            "t(X) :- his(X). distrust t from zoo.",
            "t(X) :- middle(X). distrust t from zoo.",
            "t(X) :- his(X). key t(x).",
            "distrust zoo.",
            "t(X) :- u(X, _). distrust t via guess.",
            "t(X) :- u(X, C), u(_, C).")) {
      assertThatThrownBy(() -> alice.edit(program + needy), needy)
          .hasMessageContaining("peers would derive other rows for");
    }

    alice
        .edit(program + "t(X) :- u(X, _), !his(X). key t(x). distrust t from zoo.")
        .apply(Change.insert("his", 2))
        .publish();
    bob.pull();
    assertThat(bob.rows("alice.t")).isEqualTo(alice.rows("t")).containsExactly("[1]");
  }

  @Test
  void onlyItsWriterIsAskedToSettleATie() {
    alice.edit(ALICE + " relation t(k: int, x: int). t(0, X) :- s(X). key t(k). share t.");
    alice.apply(Change.insert("s", 2)).publish();

    assertThat(alice.project().sync().openConflicts()).isEqualTo(1);
    assertThat(bob.pull().openConflicts()).isZero();
    assertThat(bob.rows("alice.t")).isEmpty();
  }

  @Test
  void aPeerThatIsRemovedAndNamedAgainIsEmptyUntilPulled() {
    bob.edit("relation r(x: int).").edit(BOB + " peer misspelt.");
    assertThat(bob.project().peers().unpulled()).containsExactly("alice", "misspelt");
    assertThatThrownBy(() -> bob.rows("alice.s")).hasMessageContaining("consort pull");

    bob.pull();

    assertThat(bob.project().peers().unpulled()).containsExactly("misspelt");
    assertThat(bob.rows("r")).containsExactly("[1]");
    assertThatThrownBy(() -> bob.apply(Change.insert("alice.s", 2)))
        .hasMessageContaining("only alice can change it");
  }

  @Test
  void aSourcesFirstAndLastDecisionReachItsReaders() {
    alice.edit(ALICE + " accept s(7). reject s(2).");
    alice.apply(Change.insert("s", 2), Change.insert("s", 3)).publish();
    bob.pull();
    assertThat(bob.rows("alice.s")).containsExactly("[1]", "[3]", "[7]");

    alice.edit(ALICE).publish();
    bob.pull();
    assertThat(bob.rows("r")).containsExactly("[1]", "[2]", "[3]");
  }

  @Test
  void aPeersDecisionsOnUnknownsHoldAbroad() {
    alice.edit(
        ALICE
            + """
            relation u(x: int, c: text). relation w(c: text, d: text). share u. share w.
            [guess] exists C: u(X, C) :- s(X).
            [again] exists D: w(C, D) :- u(_, C).
            reject w(_, unknown("again.1(?10:guess.1(1))")).
            """);
    alice.apply(Change.insert("s", 2)).publish();

    bob.pull();

    assertThat(alice.rows("w")).hasSize(1);
    assertThat(bob.rows("alice.w")).singleElement().asString().contains("alice.guess.1(2)");
  }

  @Test
  void aPeerOnPostgresExchangesThroughPostgres() {
    String url = PostgresCluster.shared().url("postgres");
    try (Lab carol =
            Lab.in(root.resolve("carol"), "carol", url, url)
                .edit("source s(t: text, d: decimal(5,2), at: timestamp). share s.");
        Lab dan =
            Lab.in(root.resolve("dan"), "dan", url, "")
                .edit("peer carol. source n(x: int). share n.")) {
      LocalDateTime time = LocalDateTime.of(2026, 1, 31, 1, 2, 3, 4000);
      carol
          .apply(
              Change.insert("s", "é'\n", new BigDecimal("1.50"), time),
              Change.insert("s", null, null, null))
          .publish();
      dan.apply(Change.insert("n", 1)).publish();
      dan.pull();
      carol.apply(Change.delete("s", null, null, null)).publish();
      Lab.write(carol.folder().resolve("more.dl"), "peer dan.");
      Lab.write(
          carol.folder().resolve("v.sql"), "CREATE VIEW v AS SELECT n.x + 1 AS y FROM dan.n n;");

      dan.pull();
      carol.pull();

      assertThat(dan.rows("carol.s")).isEqualTo(carol.rows("s")).hasSize(1);
      assertThat(carol.rows("v")).containsExactly("[2]");
    }
  }

  private void refusedWith(Path file, String content, String message) throws IOException {
    byte[] original = Files.readAllBytes(file);
    Files.writeString(file, content);
    assertThatThrownBy(bob::pull).hasMessageContaining(message);
    assertThat(bob.rows("r")).containsExactly("[1]");
    Files.write(file, original);
  }

  /** Rewrites a program as its publisher could, checksums and all. */
  private void forge(int number, String program) throws IOException {
    Files.writeString(publication(number).resolve("program.txt"), program);
    String entry =
        "\"program.txt\",\"bytes\":" + program.length() + ",\"sha256\":\"" + Digests.of(program);
    String manifest =
        Files.readString(publication(number).resolve("manifest.json"))
            .replaceAll("\"program.txt\",\"bytes\":\\d+,\"sha256\":\"\\w+", entry);
    Files.writeString(publication(number).resolve("manifest.json"), manifest);
    Files.writeString(publication(number).resolve("manifest.sha256"), Digests.of(manifest));
  }

  private Path publication(int number) {
    return root.resolve("exchange/alice/00000" + number);
  }

  private static String everythingIn(Path folder) throws IOException, SQLException {
    StringBuilder all = new StringBuilder();
    try (Stream<Path> files = Files.walk(folder);
        Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        all.append(folder.relativize(file))
            .append(Files.readString(file, StandardCharsets.ISO_8859_1));
        if (file.toString().endsWith(".parquet")) {
          ResultSet rows =
              statement.executeQuery("SELECT CAST(list(f) AS VARCHAR) FROM '" + file + "' f");
          all.append(rows.next() ? rows.getString(1) : "");
        }
      }
    }
    return all.toString();
  }
}
