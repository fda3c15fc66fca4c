package dev.consort.cli.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WhyNotCommandTest {
  @TempDir Path folder;

  @BeforeEach
  void sync() throws IOException {
    String named =
        IntStream.range(10, 25)
            .mapToObj(
                n -> "saw(\"ape%d\", \"black\"). standard(\"ape%1$d\", \"Pan %1$d\").".formatted(n))
            .collect(Collectors.joining("\n"));
    Files.writeString(folder.resolve("consort.toml"), "database = 'memory'");
    Files.writeString(
        folder.resolve("main.dl"),
        """
        relation saw(animal: text, colour: text). relation standard(animal: text, species: text).
        relation guide(species: text, colour: text).
        guide(S, C) :- saw(A, C), standard(A, S).
        saw("siamang", "black").
        relation closed(n: decimal(4,1), why: text). closed(99, "flood"). closed(99, "snow"). closed(7, "ice").
        relation stop(n: int). stop(99).
        relation open(n: int). open(N) :- stop(N), !closed(N, _).
        relation kind(animal: text, kind: text). [guess] exists K: kind(A, K) :- saw(A, _), A = "siamang".
        """
            + named);
    Files.writeString(
        folder.resolve("views.sql"),
        "CREATE VIEW sightings AS SELECT species, count(*) AS n FROM saw JOIN standard USING (animal) GROUP BY species;");
    Run.in(folder, "sync").succeeded();
  }

  @ParameterizedTest
  @ValueSource(strings = {"guide(\"Symphalangus\", \"black\")", "sightings(\"Symphalangus\", _)"})
  void equallyNearMissesAreAllCountedAndTheOneWithNoPartnerComesFirst(String fact) {
    List<String> lines = Run.in(folder, "why-not", fact).succeeded().lines().toList();
    assertThat(lines.subList(2, 4))
        .containsExactly(
            "  has    saw(\"siamang\", \"black\")",
            "  lacks  standard(\"siamang\", \"Symphalangus\")");
    assertThat(lines)
        .filteredOn(line -> line.startsWith("  lacks"))
        .hasSize(10)
        .doesNotHaveDuplicates();
    assertThat(lines).last().isEqualTo("… cut off: at least 6 more that come as near");
  }

  @Test
  void aNegationNamesTheRowsThatBlockIt() {
    assertThat(Run.in(folder, "why-not", "open(99)").succeeded())
        .contains(", as closed(99.0, \"flood\") and closed(99.0, \"snow\") exist");
    assertThat(Run.in(folder, "why-not", "open(99)", "--json").succeeded())
        .contains("\"present\":[{\"relation\":\"closed\",\"row\":[99.0,\"flood\"]},");
  }

  @Test
  void anUnknownIsShownReadablyAndCanBeTypedSo() {
    String row = "kind(\"siamang\", ?guess(\"siamang\"))";
    assertThat(Run.in(folder, "why", "kind(_, _)").succeeded()).startsWith(row);
    assertThat(Run.in(folder, "show", "kind").succeeded()).contains("siamang  ?guess(\"siamang\")");
    assertThat(Run.in(folder, "reject", row).err()).doesNotContain("warning", "error");
    assertThat(folder.resolve("curation.dl"))
        .content()
        .contains("unknown(\"guess.1(\\\"siamang\\\")\")");
    assertThat(Run.in(folder, "why-not", row).succeeded()).contains(row + " is rejected");
  }
}
