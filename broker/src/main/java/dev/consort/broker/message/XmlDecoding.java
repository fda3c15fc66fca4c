package dev.consort.broker.message;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.Map;
import java.util.Set;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * Opens XML so that no character is lost. Woodstox finds the encoding, but leaves most encodings to
 * a reader that turns what it cannot map into U+FFFD.
 */
final class XmlDecoding {
  private static final Set<String> CHECKED_BY_WOODSTOX = Set.of("UTF-8", "ISO-8859-1", "US-ASCII");

  /** Feeds with these labels use the larger sets of characters that browsers take them for. */
  private static final Map<String, String> AS_IN_BROWSERS =
      Map.of(
          "Shift_JIS", "windows-31j",
          "EUC-JP", "x-eucJP-Open",
          "GB2312", "GB18030",
          "GBK", "GB18030",
          "EUC-KR", "x-windows-949",
          "Big5", "x-MS950-HKSCS",
          "TIS-620", "x-windows-874");

  private static final int LONGEST_DECLARATION = 1 << 16;

  private XmlDecoding() {}

  static XMLStreamReader open(XMLInputFactory factory, InputStream input, StatedEncoding stated)
      throws XMLStreamException, IOException {
    InputStream bytes = input.markSupported() ? input : new BufferedInputStream(input);
    bytes.mark(LONGEST_DECLARATION);
    boolean hasMark = bytes.read() >= 0xef;
    bytes.reset();
    Charset label = hasMark ? null : stated.charset();
    if (label != null && stated.overrides()) {
      return open(factory, bytes, label);
    }
    XMLStreamReader reader = factory.createXMLStreamReader(bytes);
    if (label == null || reader.getCharacterEncodingScheme() != null) {
      if (CHECKED_BY_WOODSTOX.contains(reader.getEncoding())) {
        bytes.mark(0);
        return reader;
      }
      label = Charset.forName(reader.getEncoding());
    }
    reader.close();
    bytes.reset();
    return open(factory, bytes, label);
  }

  /** Invalid bytes become U+0000, which XML may not hold, and so are refused at their line. */
  private static XMLStreamReader open(XMLInputFactory factory, InputStream bytes, Charset label)
      throws XMLStreamException {
    var decoder =
        Charset.forName(AS_IN_BROWSERS.getOrDefault(label.name(), label.name()))
            .newDecoder()
            .replaceWith("\0")
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE);
    return factory.createXMLStreamReader(new InputStreamReader(bytes, decoder));
  }
}
