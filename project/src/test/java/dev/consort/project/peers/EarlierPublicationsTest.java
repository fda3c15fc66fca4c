package dev.consort.project.peers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.project.Change;
import dev.consort.project.Peers;
import dev.consort.project.ProjectHistory;
import dev.consort.project.RevisionText;
import dev.consort.project.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EarlierPublicationsTest {
  private static final String MUSEUM =
      "peer field. relation shown(n: int). shown(N) :- field.seen(N). source own(n: int). shown(N) :- own(N). share shown. share own.";

  @TempDir Path root;
  private Lab field;
  private Lab museum;
  private Lab reader;

  @BeforeEach
  void open() {
    field = Lab.inMemory(root, "field", "source seen(n: int). share seen.");
    museum = Lab.inMemory(root, "museum", MUSEUM);
    reader =
        Lab.inMemory(
            root,
            "reader",
            "peer museum. source note(n: int). relation list(n: int). list(N) :- museum.shown(N). list(N) :- note(N).");
    museum.apply(Change.insert("own", 10)).publish();
    field.apply(Change.insert("seen", 1)).publish();
    museum.pull();
    museum.apply(Change.insert("own", 20)).publish();
    reader.pull();
    field.apply(Change.insert("seen", 2), Change.delete("seen", 1)).publish();
    museum
        .edit(MUSEUM.replace(":- own(N)", ":- own(N), N > 10"))
        .apply(Change.insert("own", 30))
        .publish();
    reader.pull();
  }

  @AfterEach
  void close() {
    Stream.of(field, museum, reader).forEach(Lab::close);
  }

  @Test
  void anUndonePullHoldsItsPeersUntilTheyAreReleased() throws IOException {
    reader.apply(Change.insert("note", 99));
    ProjectHistory history = reader.project().history();
    assertThatThrownBy(() -> history.undo("2", Lab.INCREMENTAL))
        .hasMessageContaining("has been pulled since version 2");
    Files.move(root.resolve("exchange"), root.resolve("away"));

    assertThat(history.undo("3", Lab.INCREMENTAL).held()).containsExactly("field", "museum");

    Files.move(root.resolve("away"), root.resolve("exchange"));
    assertThat(reader.pull().version()).isEqualTo(5);
    assertThat(reader.rows("list")).containsExactly("[1]", "[10]", "[20]", "[99]");
    assertThat(reader.project().peers().list()).contains(new Peers.Status("museum", 2, 3, true));
    pull(Map.of(), "Field");
    assertThat(reader.rows("list")).containsExactly("[2]", "[10]", "[20]", "[99]");
    pull(Map.of(), "museum");
    assertThat(reader.rows("list")).containsExactly("[2]", "[20]", "[30]", "[99]");
    assertThat(reader.project().verify((relation, change) -> {})).isTrue();
    assertThat(rowsAt("5")).isEqualTo("[[1], [10], [20], [99]]");
    assertThat(RevisionText.of(history.revision("4", "5"), false))
        .isEqualTo("took in field 1 (was 2), museum 2 (was 3)");
  }

  @Test
  void aChosenPublicationIsPulledAndAFirstPullUndone() {
    pull(Map.of("museum", 1L));
    assertThat(reader.rows("list")).containsExactly("[2]", "[10]");
    pull(Map.of("museum", 2L, "field", 0L));
    assertThat(reader.rows("list")).containsExactly("[10]", "[20]");
    pull(Map.of("museum", 0L));
    assertThat(reader.rows("list")).isEmpty();
    assertThatThrownBy(() -> pull(Map.of("museum", 4L)))
        .hasMessageContaining("museum has no publication 4: the latest is 3");
    assertThatThrownBy(() -> pull(Map.of("musuem", 1L)))
        .hasMessageContaining("did you mean `museum`");
    reader.pull();
    assertThat(reader.rows("list")).containsExactly("[2]", "[20]", "[30]");

    reader.project().history().undo("latest", Lab.INCREMENTAL);
    reader.pull();

    assertThat(reader.rows("list")).isEmpty();
    assertThat(List.of(rowsAt("2"), rowsAt("4"), rowsAt("5")))
        .containsExactly("[[1], [10], [20]]", "[[2], [10]]", "[[10], [20]]");
  }

  @Test
  void aPublicationIsReadAsItsAuthorSawIt() {
    assertThat(List.of(rowsAt("museum=1"), rowsAt("museum=2"), rowsAt("Museum=3")))
        .containsExactly("[[10]]", "[[1], [10], [20]]", "[[1], [20], [30]]");
    assertThat(museum.rows("shown")).hasToString(rowsAt("museum=3"));
    assertThat(reader.rows("list")).containsExactly("[2]", "[20]", "[30]");
    assertThatThrownBy(() -> rowsAt("museum=0")).hasMessageContaining("names no publication");
  }

  @Test
  void aPublicationNamesNoPeerThatItsAuthorReadsOnlyInPrivate() throws IOException {
    String rules =
        "peer museum. source note(n: int). share note. relation list(n: int). list(N) :- museum.shown(N).";
    reader.edit(rules).publish();
    reader.edit(rules + " share rows list.").publish();

    assertThat(Files.readString(root.resolve("exchange/reader/000001/manifest.json")))
        .contains("\"derivedFrom\":[]");
    assertThat(Files.readString(root.resolve("exchange/reader/000002/manifest.json")))
        .contains("{\"peer\":\"field\",\"number\":2,", "{\"peer\":\"museum\",\"number\":3,");
  }

  private void pull(Map<String, Long> chosen, String... released) {
    reader
        .project()
        .peers()
        .pull(new Peers.Choice(Set.of(), chosen, Set.of(released)), Lab.INCREMENTAL);
  }

  private String rowsAt(String at) {
    try (Snapshot snapshot = reader.project().history().at(at)) {
      assertThat(snapshot.caveats()).isEmpty();
      return snapshot.rows("list").toString();
    }
  }
}
