package dev.consort.broker.message;

import com.ctc.wstx.api.ReaderConfig;
import com.ctc.wstx.sr.StreamScanner;
import java.util.Arrays;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.codehaus.stax2.XMLStreamReader2;
import org.jspecify.annotations.Nullable;

/** Walks the start tags of an XML input, and reads the elements that the caller wants. */
public final class XmlCursor implements AutoCloseable {
  /** Recently seen names, shared without locks: a race only makes one more equal name. */
  private static final @Nullable NodeName[] RECENT_NAMES = new NodeName[1024];

  private final XMLStreamReader2 reader;
  private final MessageLimits limits;
  private final boolean recordLines;
  private Namespaces[] scopes = {Namespaces.NONE};
  private int depth;
  private long lastCharacters;
  private boolean finished;
  private boolean passedText;

  XmlCursor(XMLStreamReader reader, MessageLimits limits, boolean recordLines) {
    this.reader = (XMLStreamReader2) reader;
    this.limits = limits;
    this.recordLines = recordLines;
  }

  /** Moves to the next start tag. False at the end, and once the input has proved malformed. */
  public boolean nextElement() throws MessageException {
    while (!finished) {
      int event = advance();
      if (event == XMLStreamConstants.START_ELEMENT) {
        return true;
      }
      boolean isText = event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA;
      passedText = passedText || (isText && !reader.isWhiteSpace());
    }
    return false;
  }

  /** Whether any text lay between the start tags that {@link #nextElement} has moved to. */
  public boolean passedText() {
    return passedText;
  }

  public boolean hasAttributes() {
    return reader.getAttributeCount() > 0;
  }

  /** The name in the current start tag. */
  public NodeName name() {
    return name(reader.getPrefix(), reader.getNamespaceURI(), reader.getLocalName());
  }

  /** The depth of the current start tag; the outermost is at 1. */
  public int depth() {
    return depth;
  }

  public int line() {
    return reader.getLocation().getLineNumber();
  }

  /**
   * Reads the current element as a message. After one that is too large or too deep, the cursor
   * stands at its end tag, ready for the next.
   */
  public Message readElement() throws MessageException {
    int outside = depth - 1;
    MessageBuilder builder = new MessageBuilder(lastCharacters);
    try {
      copy(XMLStreamConstants.START_ELEMENT, builder);
      while (depth > outside) {
        copy(advance(), builder);
      }
    } catch (MessageException error) {
      while (!finished && depth > outside) {
        advance();
      }
      throw error;
    }
    lastCharacters = builder.characters;
    // Woodstox counts expansions over the whole input, so the allowance grows with what was read.
    ReaderConfig config = ((StreamScanner) reader).getConfig();
    config.setMaxEntityCount(
        limits.entityExpansions() + reader.getLocationInfo().getStartingCharOffset());
    return builder.build();
  }

  Message readDocument(long expectedCharacters) throws MessageException {
    MessageBuilder builder = new MessageBuilder(expectedCharacters);
    for (int event = advance(); event != XMLStreamConstants.END_DOCUMENT; event = advance()) {
      copy(event, builder);
    }
    return builder.build();
  }

  private int advance() throws MessageException {
    try {
      int event = reader.next();
      if (event == XMLStreamConstants.START_ELEMENT) {
        enter();
      } else if (event == XMLStreamConstants.END_ELEMENT) {
        depth--;
      } else if (event == XMLStreamConstants.END_DOCUMENT) {
        finished = true;
      }
      return event;
    } catch (XMLStreamException error) {
      finished = true;
      throw Woodstox.describe(error, reader.getLocationInfo().getCurrentLocation());
    }
  }

  private void enter() throws MessageException {
    Namespaces scope = scopes[depth];
    for (int i = 0, count = reader.getNamespaceCount(); i < count; i++) {
      scope = scope.with(orEmpty(reader.getNamespacePrefix(i)), orEmpty(reader.getNamespaceURI(i)));
    }
    if (scope.isPastLimit()) {
      // Even to skip such an element would be slow.
      finished = true;
      throw pastLimit("has more than the limit of " + Namespaces.MOST + " namespaces in scope");
    }
    if (++depth == scopes.length) {
      scopes = Arrays.copyOf(scopes, depth * 4);
    }
    scopes[depth] = scope;
  }

  private void copy(int event, MessageBuilder builder) throws MessageException {
    switch (event) {
      case XMLStreamConstants.START_ELEMENT -> copyStartTag(builder);
      case XMLStreamConstants.END_ELEMENT -> builder.endElement();
      case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA ->
          builder.text(reader.getTextCharacters(), reader.getTextStart(), reader.getTextLength());
      case XMLStreamConstants.COMMENT ->
          builder.leaf(NodeKind.COMMENT, NodeName.NONE, reader.getText());
      case XMLStreamConstants.PROCESSING_INSTRUCTION ->
          builder.leaf(
              NodeKind.INSTRUCTION,
              name("", "", reader.getPITarget()),
              orEmpty(reader.getPIData()));
      default -> {} // The DTD, and the whitespace that it declares ignorable, make no nodes.
    }
    if (builder.characters > limits.characters()) {
      throw pastLimit("is larger than the limit of " + limits.characters() + " characters")
          .forSize();
    }
  }

  private void copyStartTag(MessageBuilder builder) throws MessageException {
    if (builder.depth() == limits.depth()) {
      throw pastLimit("nests deeper than the limit of " + limits.depth() + " elements");
    }
    builder.startElement(name(), scopes[depth], recordLines ? line() : 0);
    for (int i = 0, count = reader.getNamespaceCount(); i < count; i++) {
      builder.characters += " xmlns=''".length() + orEmpty(reader.getNamespaceURI(i)).length();
    }
    for (int i = 0, count = reader.getAttributeCount(); i < count; i++) {
      NodeName name =
          name(
              reader.getAttributePrefix(i),
              reader.getAttributeNamespace(i),
              reader.getAttributeLocalName(i));
      builder.leaf(NodeKind.ATTRIBUTE, name, reader.getAttributeValue(i));
    }
  }

  private MessageException pastLimit(String what) {
    return Woodstox.at(reader.getLocation(), "the message " + what);
  }

  private static NodeName name(@Nullable String prefix, @Nullable String namespace, String local) {
    int slot = (local.hashCode() + orEmpty(namespace).hashCode()) & (RECENT_NAMES.length - 1);
    NodeName name = RECENT_NAMES[slot];
    if (name == null
        || !name.local().equals(local)
        || !name.namespace().equals(orEmpty(namespace))
        || !name.prefix().equals(orEmpty(prefix))) {
      name = new NodeName(orEmpty(prefix), orEmpty(namespace), local);
      RECENT_NAMES[slot] = name;
    }
    return name;
  }

  private static String orEmpty(@Nullable String text) {
    return text == null ? "" : text;
  }

  @Override
  public void close() throws MessageException {
    try {
      reader.close();
    } catch (XMLStreamException error) {
      throw Woodstox.describe(error, null);
    }
  }
}
