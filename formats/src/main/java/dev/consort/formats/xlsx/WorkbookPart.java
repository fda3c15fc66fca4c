package dev.consort.formats.xlsx;

import com.ctc.wstx.api.WstxInputProperties;
import com.ctc.wstx.stax.WstxInputFactory;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** A cursor on one XML file of a workbook. Names go without their namespaces, which vary. */
final class WorkbookPart {
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");
  private static final XMLInputFactory XML = new WstxInputFactory();

  static {
    XML.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    XML.setProperty(WstxInputProperties.P_MAX_TEXT_LENGTH, Workbook.MAX_TEXT_LENGTH);
  }

  private final String name;
  private final XMLStreamReader xml;
  private int depth;

  WorkbookPart(String name, InputStream bytes) throws IOException {
    this.name = name;
    try {
      xml = XML.createXMLStreamReader(bytes);
    } catch (XMLStreamException malformed) {
      throw fault(malformed);
    }
  }

  /** How many elements are open. */
  int depth() {
    return depth;
  }

  /**
   * Moves to the next element anywhere inside the one open at a depth, and gives its name; or null
   * once that one has closed. Depth 0 is the whole file.
   */
  @Nullable String next(int within) throws IOException {
    try {
      while (depth >= within && xml.hasNext()) {
        int event = xml.next();
        if (event == XMLStreamConstants.START_ELEMENT) {
          depth++;
          return xml.getLocalName();
        }
        depth -= event == XMLStreamConstants.END_ELEMENT ? 1 : 0;
      }
      return null;
    } catch (XMLStreamException malformed) {
      throw fault(malformed);
    }
  }

  /** As {@link #next}, but passes over elements of other names. */
  boolean find(String element, int within) throws IOException {
    String found;
    do {
      found = next(within);
    } while (found != null && !found.equals(element));
    return found != null;
  }

  @Nullable String attribute(String attribute) {
    return xml.getAttributeValue(null, attribute);
  }

  String attribute(String attribute, String fallback) {
    return Objects.requireNonNullElse(attribute(attribute), fallback);
  }

  String required(String attribute) throws IOException {
    String value = attribute(attribute);
    if (value == null) {
      throw fault("an element lacks its `" + attribute + "`");
    }
    return value;
  }

  boolean flag(String attribute) {
    String value = attribute(attribute, "0");
    return value.equals("1") || value.equals("true");
  }

  /** Reads to the end of an element that holds only text. */
  String text() throws IOException {
    try {
      depth--;
      return unescaped(xml.getElementText());
    } catch (XMLStreamException malformed) {
      throw fault(malformed);
    }
  }

  /** Reads to the end of a text that may come in runs of different fonts, with phonetic hints. */
  String richText() throws IOException {
    var text = new StringBuilder();
    int within = depth;
    boolean isHint = false;
    for (String element = next(within); element != null; element = next(within)) {
      isHint = depth == within + 1 ? element.equals("rPh") : isHint;
      if (element.equals("t")
          && !isHint
          && text.append(text()).length() > Workbook.MAX_TEXT_LENGTH) {
        throw fault("a text has more than " + Workbook.MAX_TEXT_LENGTH + " characters");
      }
    }
    return text.toString();
  }

  IOException fault(String problem) {
    return new IOException(problem + ", in " + name);
  }

  private IOException fault(XMLStreamException malformed) {
    IOException fault =
        fault(String.valueOf(malformed.getMessage()).lines().findFirst().orElse(""));
    fault.initCause(malformed);
    return fault;
  }

  /** What XML cannot hold is written as {@code _x001B_}. */
  private static String unescaped(String text) {
    return text.contains("_x")
        ? ESCAPE
            .matcher(text)
            .replaceAll(
                code ->
                    Matcher.quoteReplacement(
                        Character.toString(Integer.parseInt(code.group(1), 16))))
        : text;
  }
}
