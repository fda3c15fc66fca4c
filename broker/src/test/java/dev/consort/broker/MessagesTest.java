package dev.consort.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.broker.message.MessageException;
import dev.consort.broker.message.MessageLimits;
import dev.consort.broker.message.MessageParser;
import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessagesTest {
  @ParameterizedTest
  @CsvSource({
    "UTF-8, false, ",
    "UTF-8, true, ",
    "UTF-8, true, UTF-8",
    "UTF-16LE, true, UTF-16",
    "UTF-16BE, true, ",
    "ISO-8859-1, false, ISO-8859-1",
    "windows-1252, false, windows-1252"
  })
  void readsTheEncodingThatIsMarkedOrDeclared(String encoding, boolean mark, String declared)
      throws Exception {
    String xml =
        (mark ? "\uFEFF" : "")
            + (declared == null ? "" : "<?xml version='1.0' encoding='" + declared + "'?>")
            + "<r>Québec\r\n</r>";
    assertThat(Brokers.parse(xml.getBytes(Charset.forName(encoding))).value(0))
        .isEqualTo("Québec\n");
  }

  @Test
  void longTextIsOneNode() throws Exception {
    String xml =
        "<r>" + ("x".repeat(9000) + "&amp;<![CDATA[" + "y".repeat(9000) + "]]>").repeat(5) + "</r>";
    assertThat(Brokers.answer(Brokers.SHARED, "count(/r/text()), string-length(/r)", xml))
        .isEqualTo("1 90005");
  }

  @Test
  void namesThePlaceOfBadInput() {
    assertThat(rejection("<r>\n  <a></b>\n</r>", MessageLimits.DEFAULT))
        .startsWith("m:2:")
        .contains("</b>", "</a>");
    assertThat(rejection("", MessageLimits.DEFAULT)).startsWith("m:1");
    assertThat(rejection("<r/>\n<r/>", MessageLimits.DEFAULT))
        .startsWith("m:2:")
        .contains("multiple roots");
    assertThat(rejection("<r>\n&nbsp;</r>", MessageLimits.DEFAULT))
        .startsWith("m:2:")
        .contains("nbsp");
    assertThatThrownBy(() -> Brokers.parse("<r>Québec</r>".getBytes(StandardCharsets.ISO_8859_1)))
        .isInstanceOf(MessageException.class)
        .hasMessageContaining("UTF-8");
  }

  @Test
  void refusesMessagesPastALimit() throws Exception {
    assertThat(rejection("<r>\n" + "x".repeat(200) + "</r>", new MessageLimits(100, 10, 10)))
        .isEqualTo("m:1:4: the message is larger than the limit of 100 characters");
    assertThat(rejection("<a>".repeat(1001) + "</a>".repeat(1001), MessageLimits.DEFAULT))
        .isEqualTo("m:1:3001: the message nests deeper than the limit of 1000 elements");
    String deepest = "<a>".repeat(1000) + "x" + "</a>".repeat(1000);
    assertThat(Brokers.answer(Brokers.SHARED, "/a", deepest)).isEqualTo(deepest);

    StringBuilder entities = new StringBuilder("<!DOCTYPE r [<!ENTITY e0 ''>");
    for (int i = 1; i < 10; i++) {
      entities.append("<!ENTITY e" + i + " '" + ("&e" + (i - 1) + ";").repeat(10) + "'>");
    }
    for (String use : List.of("<r>&e9;</r>", "<r a='&e9;'/>")) {
      assertThat(rejection(entities + "]>\n\n" + use, MessageLimits.DEFAULT))
          .startsWith("m:3:")
          .contains("entity expansion", "100000");
    }
    assertThat(Brokers.parse("<r>" + "&amp;".repeat(200_000) + "</r>").valueLength(0))
        .isEqualTo(200_000);
  }

  private static String rejection(String xml, MessageLimits limits) {
    try {
      new MessageParser(limits).parse(new ByteArrayInputStream(xml.getBytes(UTF_8)));
      return "accepted";
    } catch (MessageException error) {
      return error.in("m");
    }
  }
}
