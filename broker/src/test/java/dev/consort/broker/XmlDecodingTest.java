package dev.consort.broker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.broker.message.MessageException;
import dev.consort.broker.message.MessageLimits;
import dev.consort.broker.message.MessageParser;
import dev.consort.broker.message.StatedEncoding;
import java.io.ByteArrayInputStream;
import java.io.PushbackInputStream;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class XmlDecodingTest {
  @ParameterizedTest
  @CsvSource({
    "Shift_JIS, windows-31j, ㈱日立",
    "gb2312, GBK, 朱镕基",
    "EUC-KR, x-windows-949, 똠방",
    "EUC-JP, x-eucJP-Open, ①日",
    "Big5, x-windows-950, 恒碁",
    "windows-1252, windows-1252, €",
    "UTF-16, UTF-16, 😀",
    "UTF-32, UTF-32, 😀",
    "IBM037, IBM037, abc"
  })
  void readsALabelAsBrowsersDo(String label, String real, String text) throws Exception {
    assertThat(read(declared(label, text).getBytes(real), StatedEncoding.NONE)).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({"Shift_JIS, 81", "windows-1252, 81", "gb2312, ff", "UTF-8, e9", "US-ASCII, e9"})
  void refusesBytesThatItCannotMap(String label, String hex) {
    String bad = Character.toString(Integer.parseInt(hex, 16));
    assertThatThrownBy(
            () -> read(declared(label, bad + " ").getBytes(ISO_8859_1), StatedEncoding.NONE))
        .isInstanceOf(MessageException.class)
        .hasMessageMatching("(?is).*(invalid|not valid).*");
  }

  @Test
  void aStatedEncodingYieldsToAMarkAndPerhapsToADeclaration() throws Exception {
    var server = StatedEncoding.unlessDeclared(Optional.of(ISO_8859_1));
    var sender = StatedEncoding.overriding(ISO_8859_1);
    assertThat(read("<a>é</a>".getBytes(ISO_8859_1), server)).isEqualTo("é");
    assertThat(read(declared("UTF-8", "é").getBytes(UTF_8), server)).isEqualTo("é");
    assertThat(read(declared("UTF-8", "é").getBytes(ISO_8859_1), sender)).isEqualTo("é");
    assertThat(read("\ufeff<a>é</a>".getBytes(UTF_8), sender)).isEqualTo("é");
    assertThat(read("<a>é</a>".getBytes(UTF_16), server)).isEqualTo("é");
  }

  private static String declared(String label, String text) {
    return "<?xml version='1.0' encoding='" + label + "'?><a>" + text + "</a>";
  }

  private static String read(byte[] xml, StatedEncoding stated) throws MessageException {
    var unmarkable = new PushbackInputStream(new ByteArrayInputStream(xml));
    return new MessageParser(MessageLimits.DEFAULT).parse(unmarkable, stated).value(1);
  }
}
