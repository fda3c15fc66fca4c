package dev.consort.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.broker.message.Message;
import dev.consort.broker.message.NodeKind;
import dev.consort.broker.message.NodeName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.sf.saxon.s9api.XdmNode;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** With {@code -Dbroker.xml=FOLDER}, asks every XML file below it about its own contents. */
@EnabledIfSystemProperty(named = "broker.xml", matches = ".+")
class RealFilesTest {
  private static final List<String> TEMPLATES =
      List.of(
          "//%1$s[. = %2$s]",
          "<hit xmlns='urn:out' n='{1}'>{ //*[%1$s = %2$s] }</hit>",
          "for $e in //* where $e/%1$s = %2$s return <e n='{name($e)}'>{ $e/@*, $e/*[1] }</e>",
          "for $e in //*[%1$s] order by count($e//*) descending return local-name($e)",
          "count(//*[.//%1$s[contains(., %2$s)]]), count(//%1$s[. < %2$s])",
          "//%1$s[matches(., %2$s, 'qi')]/(ancestor::*[1], preceding-sibling::*[1]) ! name()",
          "//%1$s ! (tokenize(., '\\W+')[2], replace(., '(\\d+)\\.(\\d+)', '$2,$1'), encode-for-uri(.))",
          "for $e in //*[%1$s] group by $n := name($e) order by $n return ($n, count($e))");

  static List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(Path.of(System.getProperty("broker.xml")))) {
      return all.filter(file -> file.toString().matches(".*\\.(xml|cap|atom|rss)"))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("files")
  void bothEnginesAgreeWithSaxon(Path file) throws Exception {
    byte[] xml = Files.readAllBytes(file);
    XdmNode tree = Oracle.parse(xml);
    Message message = Brokers.parse(xml);
    List<String> queries =
        new ArrayList<>(
            List.of(
                "/",
                "//text()",
                "//@*",
                "(//* | //@*)[. castable as xs:dateTime] ! (xs:dateTime(.) - xs:dateTime('2000-01-01T00:00:00Z'))",
                "(//pubDate, //lastBuildDate) ! parse-ietf-date(.)"));
    Random random = new Random(xml.length);
    while (queries.size() < 45) {
      int node = random.nextInt(message.size());
      NodeKind kind = message.kind(node);
      if ((kind == NodeKind.ELEMENT || kind == NodeKind.ATTRIBUTE)
          && message.valueLength(node) < 200) {
        NodeName name = message.name(node);
        String step =
            (kind == NodeKind.ATTRIBUTE ? "@Q{" : "Q{") + name.namespace() + "}" + name.local();
        String value = message.value(node).replace("&", "&amp;").replace("'", "''");
        TEMPLATES.forEach(template -> queries.add(template.formatted(step, "'" + value + "'")));
      }
    }
    List<String> expected = queries.stream().map(query -> new Oracle(query).answer(tree)).toList();
    assertThat(Brokers.answers(Brokers.of(Brokers.SHARED, queries), message)).isEqualTo(expected);
    assertThat(
            Brokers.answers(
                Brokers.of(BrokerOptions.DEFAULT, List.of("(/) treat as node()")), message))
        .containsExactly(expected.get(0));
  }
}
