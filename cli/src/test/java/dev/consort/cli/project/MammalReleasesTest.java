package dev.consort.cli.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Digests;
import dev.consort.cli.Run;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A curator merges three releases of one checklist with another, and looks back. */
class MammalReleasesTest {
  private static final List<String> RELEASES = List.of("1.0", "1.1", "1.2");
  private static final String CHECKLIST =
      "source species(species: text, family: text) from \"species.tsv\". share species.";
  private static final String CURATOR =
      """
      peer mdd. peer ncbi. prefer mdd > ncbi.
      relation taxon(species: text, family: text).
      key taxon(species).
      taxon(S, F) :- mdd.species(S, F).
      taxon(S, F) :- ncbi.species(S, F).
      """;

  @TempDir Path root;

  @Test
  void releasesAreComparedCitedAndPutRightAfterABadPull() throws IOException {
    start("mdd", CHECKLIST);
    start("ncbi", CHECKLIST);
    start("curator", CURATOR);
    publish("ncbi", extract("ncbi"));
    for (String release : RELEASES) {
      publish("mdd", extract("mdd-" + release));
      curator("pull", "--author", "ada");
      curator("tag", release);
    }
    for (String release : RELEASES) {
      assertThat(taxa("--at", release)).isEqualTo(merged(release));
    }
    assertThat(taxa("--at", "mdd=2"))
        .as("mdd reads no peer, so ncbi stays")
        .isEqualTo(merged("1.1"));
    assertThat(curator("diff", "taxon", "--from", "1.0", "--to", "1.2").lines())
        .hasSizeGreaterThan(4)
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(
                    lines(merged("1.0"), merged("1.2"), -1), lines(merged("1.2"), merged("1.0"), 1))
                .toList());
    assertThat(curator("log", "taxon(\"Equus hartmannae\", _)", "--format", "tsv").lines().skip(1))
        .map(line -> line.replace("\"", "").replaceAll("\t\\S+Z", ""))
        .containsExactly(
            "2\tada\tpull\tcame\ttaxon(Equus hartmannae, Equidae)\t+ mdd.species(Equus hartmannae, Equidae)",
            "3\tada\tpull\twent\ttaxon(Equus hartmannae, Equidae)\t- mdd.species(Equus hartmannae, Equidae)");

    publish("mdd", "species\tfamily\nPongo abelii\tEquidae\n");
    curator("pull");
    curator("reject", "taxon(\"Equus burchellii\", _)", "--reason", "a synonym of Equus quagga");
    assertThat(curator("undo", "4")).contains("mdd is held");
    assertThat(Run.in(root.resolve("curator"), "pull").err()).contains("mdd is held");

    assertThat(taxa())
        .isEqualTo(merged("1.2").stream().filter(row -> !row.contains("burchellii")).toList());
    assertThat(curator("log"))
        .contains("took in mdd 4 (was 3)", "a synonym of Equus quagga", "undo 4");
    assertThat(curator("why", "taxon(\"Pongo abelii\", \"Equidae\")", "--at", "4"))
        .contains("mdd.species");
    assertCitable();
  }

  private void assertCitable() throws IOException {
    Path paper = root.resolve("curator/paper");
    curator("export", "paper", "--at", "1.0", "taxon", "--format", "tsv");
    assertThat(Files.readAllLines(paper.resolve("rows/taxon.tsv")).stream().skip(1))
        .containsExactlyElementsOf(merged("1.0"));
    assertThat(paper.resolve("program/main.dl.txt")).hasContent(CURATOR);
    assertThat(Files.readString(paper.resolve("manifest.json")))
        .contains("\"tags\":[\"1.0\"]", "{\"peer\":\"mdd\",\"number\":1,");
    List<String> sums = Files.readAllLines(paper.resolve("SHA256SUMS"));
    assertThat(sums).hasSize(5);
    for (String line : sums) {
      assertThat(line)
          .startsWith(
              HexFormat.of()
                  .formatHex(
                      Digests.sha256()
                          .digest(Files.readAllBytes(paper.resolve(line.substring(66))))));
    }
    assertThat(Run.in(paper.getParent(), "export", "paper", "--at", "1.1").failed())
        .contains("not an empty folder");
    assertThat(
            Run.in(paper.getParent(), "export", "other", "--at", "1.1", "taxon", "taxno").failed())
        .contains("did you mean `taxon`");
    assertThat(paper.getParent().toFile().list())
        .noneMatch(name -> name.contains("export") || name.equals("other"));
    assertThat(curator("sync")).contains("no rows changed");
  }

  /** A release's families, and NCBI's for the species that it lacks. */
  private static List<String> merged(String release) throws IOException {
    Map<String, String> bySpecies = new TreeMap<>();
    for (String list : List.of("ncbi", "mdd-" + release)) {
      extract(list)
          .lines()
          .skip(1)
          .forEach(line -> bySpecies.put(line.substring(0, line.indexOf('\t')), line));
    }
    return List.copyOf(bySpecies.values());
  }

  private static Stream<String> lines(List<String> rows, List<String> without, int weight) {
    return rows.stream()
        .filter(row -> !without.contains(row))
        .map(
            row ->
                "{\"relation\":\"taxon\",\"weight\":"
                    + weight
                    + ",\"row\":{\"species\":\""
                    + row.replace("\t", "\",\"family\":\"")
                    + "\"}}");
  }

  private static String extract(String list) throws IOException {
    try (InputStream bytes =
        MammalReleasesTest.class.getResourceAsStream("/mammals/" + list + ".tsv")) {
      return new String(bytes.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private void start(String name, String rules) throws IOException {
    Path folder = Files.createDirectory(root.resolve(name));
    Files.writeString(
        folder.resolve("consort.toml"),
        "name = '" + name + "'\nexchange = '../exchange'\ndatabase = 'memory'\n");
    Files.writeString(folder.resolve("main.dl"), rules);
  }

  private void publish(String peer, String rows) throws IOException {
    Files.writeString(root.resolve(peer).resolve("species.tsv"), rows);
    Run.in(root.resolve(peer), "sync").succeeded();
    Run.in(root.resolve(peer), "publish").succeeded();
  }

  private List<String> taxa(String... options) {
    return curator(
            Stream.concat(Stream.of("show", "taxon", "--format", "tsv"), Stream.of(options))
                .toArray(String[]::new))
        .lines()
        .skip(1)
        .toList();
  }

  private String curator(String... arguments) {
    return Run.in(root.resolve("curator"), arguments).succeeded();
  }
}
