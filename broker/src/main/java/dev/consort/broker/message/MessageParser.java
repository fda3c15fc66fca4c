package dev.consort.broker.message;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;

/** Parses messages within limits. The encoding is the one that the XML declares. Thread-safe. */
public final class MessageParser {
  private final MessageLimits limits;
  private final XMLInputFactory factory;

  public MessageParser(MessageLimits limits) {
    this.limits = limits;
    this.factory = Woodstox.factory(limits);
  }

  /** Reads the whole input as one message. The caller closes the input. */
  public Message parse(InputStream input) throws MessageException {
    return parse(input, StatedEncoding.NONE);
  }

  public Message parse(InputStream input, StatedEncoding stated) throws MessageException {
    long expected = bytesAtHand(input);
    try (XmlCursor cursor = open(input, stated, false)) {
      return cursor.readDocument(expected);
    }
  }

  /** Reads text that is already decoded, whatever encoding it declares. */
  public Message parse(String text) throws MessageException {
    var characters = new StringReader(text.startsWith("\uFEFF") ? text.substring(1) : text);
    try (var cursor = new XmlCursor(factory.createXMLStreamReader(characters), limits, false)) {
      return cursor.readDocument(text.length());
    } catch (XMLStreamException error) {
      throw Woodstox.describe(error, null);
    }
  }

  private static int bytesAtHand(InputStream input) {
    try {
      return input.available();
    } catch (IOException unknown) {
      // A pipe may be unable to say, and a real failure shows on reading.
      return 0;
    }
  }

  /** Starts on an input that is too large to be one message. The caller closes the input. */
  public XmlCursor open(InputStream input, StatedEncoding stated, boolean recordLines)
      throws MessageException {
    try {
      return new XmlCursor(XmlDecoding.open(factory, input, stated), limits, recordLines);
    } catch (IOException failure) {
      throw Woodstox.describe(new XMLStreamException(failure.getMessage()), null);
    } catch (XMLStreamException error) {
      throw Woodstox.describe(error, null);
    }
  }
}
