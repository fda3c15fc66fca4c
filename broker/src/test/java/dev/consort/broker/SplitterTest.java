package dev.consort.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.broker.message.Message;
import dev.consort.broker.message.MessageException;
import dev.consort.broker.message.MessageLimits;
import dev.consort.broker.message.MessageParser;
import dev.consort.broker.split.SplitPath;
import dev.consort.broker.split.Splitter;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SplitterTest {
  @Test
  void givesEachMatchInOrderWithItsNamespaces() throws Exception {
    String xml =
        "<r xmlns='urn:r' xmlns:p='urn:p'><s>1<s p:k='v'>2<!--c--></s></s><t><p:s>3</p:s></t></r>";
    String declared = " xmlns=\"urn:r\" xmlns:p=\"urn:p\"";
    assertThat(split(xml, "//s", MessageLimits.DEFAULT))
        .containsExactly(
            "<s" + declared + ">1<s p:k=\"v\">2<!--c--></s></s>",
            "<s" + declared + " p:k=\"v\">2<!--c--></s>",
            "<p:s" + declared + ">3</p:s>");
    assertThat(split(xml, "/r/s", MessageLimits.DEFAULT)).hasSize(1);
    assertThat(split(xml, "//p:s", MessageLimits.DEFAULT)).hasSize(1);
    assertThat(split(xml, "//Q{urn:r}s[@k = 'v']", MessageLimits.DEFAULT)).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"//a", "/r/*", "//a//b", "//*[@n > 1]", "/r//b/c"})
  void findsWhatTheSamePathFindsInTheWholeFile(String path) throws Exception {
    RandomMessages messages = new RandomMessages(new Random(5), false, true);
    String xml =
        "<r>" + Stream.generate(messages::next).limit(30).collect(Collectors.joining()) + "</r>";
    assertThat(String.join("", split(xml, path, MessageLimits.DEFAULT)))
        .isEqualTo(new Oracle(path).answer(Oracle.parse(xml.getBytes(UTF_8))));
  }

  @Test
  void skipsAnElementPastALimitAndStopsAtMalformedXml() throws Exception {
    String xml =
        "<r>\n<s>"
            + "x".repeat(200)
            + "</s>\n<s><a><b><c/></b></a></s>\n<s>ok</s>\n<s></t><s/></r>";
    List<String> parts = split(xml, "/r/s", new MessageLimits(100, 3, 10));
    assertThat(parts).hasSize(4);
    assertThat(parts.get(0)).startsWith("f:2:").contains("larger");
    assertThat(parts.get(1)).startsWith("f:3:").contains("deeper");
    assertThat(parts.get(2)).isEqualTo("<s>ok</s>");
    assertThat(parts.get(3)).startsWith("f:5:").contains("</t>");
  }

  @Test
  void aLongFileMayUseMoreEntitiesThanOneMessage() throws Exception {
    String xml = "<!DOCTYPE r [<!ENTITY e 'x'>]><r>" + "<s>&e;&e;</s>".repeat(100) + "</r>";
    assertThat(split(xml, "/r/s", new MessageLimits(100, 3, 10)))
        .hasSize(100)
        .containsOnly("<s>xx</s>");
  }

  @Test
  void aPathThatFindsNothingIsAnErrorUnlessTheFileHoldsNothing() throws Exception {
    assertThat(split("<r><entry/></r>", "/r/entri", MessageLimits.DEFAULT))
        .containsExactly("f: no element matches /r/entri; the file has /r/entry");
    assertThat(split("<r> </r>", "/r/entry", MessageLimits.DEFAULT)).isEmpty();
    assertThat(split("<r/>", "//entry", MessageLimits.DEFAULT)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "<error>Rate limit exceeded</error>, /feed/item",
    "<error/>, /feed/item",
    "<error>Rate limit exceeded</error>, //item",
    "<error code=\"429\"/>, //item",
    "<error>Rate limit exceeded</error>, /error/item"
  })
  void aReportOfAnErrorDoesNotPassForNoRows(String xml, String path) throws Exception {
    assertThat(split(xml, path, MessageLimits.DEFAULT))
        .containsExactly("f: no element matches " + path + "; the file has only /error");
  }

  @ParameterizedTest
  @CsvSource({
    "entry, must start with /",
    "/r/@id, must lead to elements",
    "/r/s[1], by position",
    "/r[a]/s, only the last step",
    "/r/s[../a], climb out",
    "/r/s[//a], climb out",
    "/r/s[ancestor::r], climb out",
    "/r/s[following-sibling::s], climb out",
    "/r/s[@d < current-date()], the clock",
    "/r/[1], an array"
  })
  void refusesWhatOnePassCannotAnswer(String path, String reason) {
    assertThatThrownBy(() -> new SplitPath(path)).hasMessageContaining(reason);
  }

  private static List<String> split(String xml, String path, MessageLimits limits)
      throws Exception {
    Broker whole = Brokers.of(Brokers.SHARED, List.of("/"));
    List<String> parts = new ArrayList<>();
    InputStream input = new ByteArrayInputStream(xml.getBytes(UTF_8));
    try (Splitter splitter =
        new Splitter(input, new SplitPath(path), new MessageParser(limits), false)) {
      while (true) {
        try {
          Message message = splitter.next();
          if (message == null) {
            return parts;
          }
          parts.addAll(Brokers.answers(whole, message));
        } catch (MessageException error) {
          parts.add(error.in("f"));
        }
      }
    }
  }
}
