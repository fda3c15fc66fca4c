package dev.consort.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.errors.ConsortException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class XmlSourceTest {
  private static final String ENTRIES =
      """
      <uniprot xmlns="urn:proteins" xmlns:x="urn:extra">
        <entry created="2001-02-03">
          <accession>P1</accession><accession>Q1</accession>
          <Full-Name>Kinase <![CDATA[<A>]]> &amp; B</Full-Name>
          <sequence mass="62917" x:kind="whole"/>
        </entry>
        <entry created="2004-05-06">
          <accession>P2</accession>
          <Full-Name>NA</Full-Name>
          <sequence mass=" 7 "/>
        </entry>
        <entry/>
        <copyright>not a row</copyright>
      </uniprot>
      """;
  private static final String SOURCE =
      """
      source entry(id: text at "accession[1]", mass: int at "sequence/@mass", created: date,
                   full_name: text, kind: text at "sequence/@kind")
          from "%s" with (rows = "/uniprot/entry", null = "NA").
      """;
  private static final String FIRST = "[P1, 62917, 2001-02-03, Kinase <A> & B, whole]";

  @TempDir Path path;

  @ParameterizedTest
  @ValueSource(strings = {"sprot.xml", "sprot.xml.gz", "sprot.feed"})
  void syncsRowsAndThenOnlyTheirChanges(String file) throws IOException {
    Folder folder = new Folder(path).rules(SOURCE.formatted(file));
    save(file, ENTRIES);
    try (Project project = folder.open()) {
      project.sync();
      assertThat(Folder.rows(project, "entry"))
          .containsExactlyInAnyOrder(FIRST, "[P2, 7, 2004-05-06, null, null]");
      save(file, ENTRIES.replace("\" 7 \"", "\"80\""));
      project.sync();
      assertThat(Folder.diff(project))
          .containsExactlyInAnyOrder(
              "-1 entry[P2, 7, 2004-05-06, null, null]", "1 entry[P2, 80, 2004-05-06, null, null]");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          " 7 "                     | "7.5"                        | sprot.xml:10: "7.5" in column `mass`
          <accession>P2</accession> | <accession>P2</acession>     | sprot.xml:8:
          <Full-Name>NA</Full-Name> | <full_name/>                 | sprot.xml:7: column "full_name" is ambiguous
          <sequence mass=" 7 "/>    | <Full-Name/>                 | sprot.xml:10: this row has more than one value for column `full_name`
          Full-Name                 | Name                         | no row has an element or attribute named `full_name`
          entry                     | record                       | no element matches /uniprot/entry; the file has /uniprot/record
          </uniprot>                | ''                           | sprot.xml:15
          """)
  void aBadFileNamesItsLineAndChangesNothing(String good, String bad, String error)
      throws IOException {
    Folder folder = new Folder(path).rules(SOURCE.formatted("sprot.xml"));
    save("sprot.xml", ENTRIES);
    try (Project project = folder.open()) {
      project.sync();
      save("sprot.xml", ENTRIES.replace(good, bad));
      assertThatThrownBy(project::sync)
          .isInstanceOf(ConsortException.class)
          .hasMessageContaining(error);
      assertThat(Folder.rows(project, "entry")).hasSize(2).contains(FIRST);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          (a: text) from "f.xml"                                         | needs the option `rows`
          (a: text) from "f.csv" with (rows = "/r/e")                    | `rows` applies only to XML
          (a: text) from "f.xml" with (rows = "/r/e", separator = ";")   | `separator` does not apply to XML
          (a: text) from "f.xml" with (rows = "e")                       | must start with /
          (a: text at "../@id") from "f.xml" with (rows = "/r/e")        | column `a`: only the element itself
          (a: text at "b[") from "f.xml" with (rows = "/r/e")            | column `a`: expected an expression
          """)
  void aBadDeclarationIsFoundWithoutTheFile(String declaration, String error) {
    try (Project project = new Folder(path).rules("source s" + declaration + ".").open()) {
      assertThatThrownBy(project::sync).hasMessageContainingAll("rules.dl:1", error);
    }
  }

  private void save(String file, String xml) throws IOException {
    try (OutputStream plain = Files.newOutputStream(path.resolve(file));
        OutputStream out = file.endsWith(".gz") ? new GZIPOutputStream(plain) : plain) {
      out.write(xml.getBytes(UTF_8));
    }
  }
}
