package dev.consort.formats;

import static dev.consort.formats.Samples.input;
import static dev.consort.formats.Samples.open;
import static dev.consort.formats.Samples.rows;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RdfReaderTest {
  private static final String RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
  private static final String XSD = "http://www.w3.org/2001/XMLSchema#";

  @Test
  void theThreeSyntaxesGiveTheSameRows() {
    var expected =
        List.of(
            Arrays.asList("urn:x:oak", "urn:x:in", "urn:x:wood", null, null),
            Arrays.asList("urn:x:oak", "urn:x:name", "chêne", RDF + "langString", "fr"),
            Arrays.asList("urn:x:oak", "urn:x:age", "007", XSD + "integer", null),
            Arrays.asList("urn:x:oak", "urn:x:note", "", XSD + "string", null));
    String lines =
        """
        <urn:x:oak> <urn:x:in> <urn:x:wood> .
        <urn:x:oak> <urn:x:name> "ch\\u00EAne"@fr .
        <urn:x:oak> <urn:x:age> "007"^^<%sinteger> .
        <urn:x:oak> <urn:x:note> "" .
        """;
    String turtle =
        "\ufeff@prefix : <urn:x:> . :oak :in :wood; :name 'chêne'@fr; :age 007; :note '' .";
    String xml =
        xml(
            "<!ENTITY u 'urn:'><!ENTITY x '&u;x:'>",
            """
            <rdf:Description rdf:about="&x;oak"><in rdf:resource="&x;wood"/>
            <name xml:lang="fr">chêne</name><age rdf:datatype="%sinteger">007</age><note/>
            </rdf:Description>"""
                .formatted(XSD));
    assertThat(triples(input("t.nt", lines.formatted(XSD)))).isEqualTo(expected);
    assertThat(triples(input("t.ttl", turtle))).isEqualTo(expected);
    assertThat(triples(input("t.owl", xml))).isEqualTo(expected);
  }

  @Test
  void aBlankNodeKeepsItsLabelAndBelongsToItsFile() {
    String text = "_:1 <p> [], _:1 .";
    List<List<String>> triples = triples(input("a b.ttl", text));
    assertThat(triples).isEqualTo(triples(input("a b.ttl", text)));
    assertThat(triples.get(0).get(1)).isEqualTo("file:/p");
    String subject = triples.get(0).get(0);
    assertThat(subject).startsWith("_:").isEqualTo(triples.get(1).get(2));
    assertThat(subject).isNotEqualTo(triples.get(0).get(2));
    assertThat(subject).isNotEqualTo(triples(input("c.ttl", text)).get(0).get(0));
  }

  @Test
  void readsMoreEntitiesAndTriplesThanTheJdkOrABatchAllows() {
    String triple =
        "<rdf:Description rdf:about='&x;" + "&e;".repeat(50) + "'><p>1</p></rdf:Description>";
    Input file = input("t.rdf", xml("<!ENTITY x 'urn:x'><!ENTITY e 'e'>", triple.repeat(1500)));
    assertThat(triples(file)).hasSize(1500);
  }

  @Test
  void readsNothingButItsInput(@TempDir Path folder) throws IOException {
    Path other = Files.writeString(folder.resolve("other.dtd"), "<!ENTITY s 'secret'>");
    String use = "<rdf:Description rdf:about='urn:a'><p>&s;</p></rdf:Description>";
    refused("t.rdf", xml("<!ENTITY s SYSTEM '" + other.toUri() + "'>", use), "never fetched");
    refused("t.rdf", xml("", use).replace("[]", "SYSTEM '" + other.toUri() + "'"), "not declared");
  }

  @Test
  void namesTheCauseAndLineOfAFault() {
    refused("t.ttl", "<urn:a> <urn:b> 1 .\n<urn:a> rdf:type 2 .", "prefix 'rdf'", "t.ttl:2");
    refused("t.nt", "<urn:a> <urn:b> <urn:c> .\n<urn:a> <urn:b> \"cut", "t.nt:2");
    refused("t.ttl", "<urn:a> <urn:b> <urn:c>", "end of file");
    refused("t.ttl", "<urn:a> <urn:b> << <urn:a> <urn:b> 1 >> .", "not supported");
    refused("t.ttl", "<urn:a> <urn:b> " + "[ <urn:b> ".repeat(50_000), "nests too deeply");
    refused("t.ttl", "<urn:a> <urn:b> '\\z' .", "escape");
    refused("t.nt", "", "no triples");
    refused("t.owl", "<error>Too many requests</error>", "its root is <error>");
    refused("t.owl", "@prefix : <urn:x:> .", "`format`");
    String twice = "<!ENTITY a '" + "x".repeat(600) + "'><!ENTITY b '&a;&a;'>";
    refused("t.rdf", xml(twice, ""), "at most 1024 characters");
    assertThatThrownBy(() -> triples(input("t.ttl", "<urn:a> <urn:b> 'é' .".getBytes(ISO_8859_1))))
        .hasMessageContaining("encoding");
  }

  private static void refused(String name, String text, String... causes) {
    assertThatThrownBy(() -> triples(input(name, text)))
        .isInstanceOf(FormatException.class)
        .hasMessageContainingAll(causes);
  }

  private static String xml(String entities, String body) {
    return "<!DOCTYPE rdf:RDF [%s]><rdf:RDF xmlns:rdf='%s' xmlns='urn:x:'>%s</rdf:RDF>"
        .formatted(entities, RDF, body);
  }

  private static List<List<String>> triples(Input file) {
    return rows(open(file, Map.of(), "subject", "predicate", "object", "datatype", "language"));
  }
}
