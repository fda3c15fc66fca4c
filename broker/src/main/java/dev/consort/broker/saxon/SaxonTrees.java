package dev.consort.broker.saxon;

import dev.consort.broker.message.Message;
import dev.consort.broker.message.Namespaces;
import dev.consort.broker.message.NodeKind;
import dev.consort.broker.message.NodeName;
import java.util.Map;
import net.sf.saxon.s9api.BuildingContentHandler;
import net.sf.saxon.s9api.Processor;
import net.sf.saxon.s9api.SaxonApiException;
import net.sf.saxon.s9api.XdmNode;
import org.xml.sax.SAXException;
import org.xml.sax.ext.LexicalHandler;
import org.xml.sax.helpers.AttributesImpl;

/** Copies a message into Saxon's tree, so that one parser and one set of limits serve both. */
final class SaxonTrees {
  private SaxonTrees() {}

  static XdmNode build(Message message, Processor processor) throws SaxonApiException {
    BuildingContentHandler out = processor.newDocumentBuilder().newBuildingContentHandler();
    try {
      out.startDocument();
      int open = 0;
      for (int node = 1; node < message.size(); ) {
        write(message, node, out);
        open = message.kind(node) == NodeKind.ELEMENT ? node : open;
        node = message.firstChild(node);
        for (; open > 0 && node == message.end(open); open = message.parent(open)) {
          NodeName name = message.name(open);
          out.endElement(name.namespace(), name.local(), name.toString());
        }
      }
      out.endDocument();
    } catch (SAXException error) {
      throw new SaxonApiException(error);
    }
    return out.getDocumentNode();
  }

  private static void write(Message message, int node, BuildingContentHandler out)
      throws SAXException {
    NodeName name = message.name(node);
    if (message.kind(node) == NodeKind.ELEMENT) {
      Namespaces inherited = message.namespaces(message.parent(node));
      for (Map.Entry<String, String> binding :
          message.namespaces(node).since(inherited).entrySet()) {
        out.startPrefixMapping(binding.getKey(), binding.getValue());
      }
      out.startElement(name.namespace(), name.local(), name.toString(), attributes(message, node));
    } else if (message.kind(node) == NodeKind.INSTRUCTION) {
      out.processingInstruction(name.local(), message.value(node));
    } else if (message.kind(node) == NodeKind.COMMENT) {
      ((LexicalHandler) out)
          .comment(message.value(node).toCharArray(), 0, message.valueLength(node));
    } else {
      out.characters(message.value(node).toCharArray(), 0, message.valueLength(node));
    }
  }

  private static AttributesImpl attributes(Message message, int element) {
    AttributesImpl attributes = new AttributesImpl();
    for (int node = element + 1, end = message.firstChild(element); node < end; node++) {
      NodeName name = message.name(node);
      attributes.addAttribute(
          name.namespace(), name.local(), name.toString(), "CDATA", message.value(node));
    }
    return attributes;
  }
}
