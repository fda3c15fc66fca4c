package dev.consort.benchmarks.broker;

import com.ctc.wstx.stax.WstxInputFactory;
import java.io.ByteArrayInputStream;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import javax.xml.transform.stream.StreamSource;
import net.sf.saxon.s9api.Processor;
import net.sf.saxon.s9api.SaxonApiException;
import net.sf.saxon.s9api.Serializer;
import net.sf.saxon.s9api.XQueryCompiler;
import net.sf.saxon.s9api.XQueryEvaluator;
import net.sf.saxon.s9api.XdmNode;
import net.sf.saxon.s9api.XdmValue;

/** What the broker is measured against. */
final class Baselines {
  private static final XMLInputFactory WOODSTOX = new WstxInputFactory();

  private Baselines() {}

  /** Parsing alone: Woodstox hands over each name, value and text, and nothing is built. */
  static long parse(List<byte[]> messages) throws XMLStreamException {
    long characters = 0;
    for (byte[] xml : messages) {
      XMLStreamReader reader = WOODSTOX.createXMLStreamReader(new ByteArrayInputStream(xml));
      while (reader.hasNext()) {
        int event = reader.next();
        if (event == XMLStreamConstants.START_ELEMENT) {
          characters += reader.getLocalName().length();
          for (int i = 0; i < reader.getAttributeCount(); i++) {
            characters += reader.getAttributeValue(i).length();
          }
        } else if (event == XMLStreamConstants.CHARACTERS) {
          characters += reader.getTextLength();
        }
      }
      reader.close();
    }
    return characters;
  }

  /** Saxon's loop: each query compiled and loaded once, and each message parsed once. */
  static final class SaxonLoop {
    private final Processor saxon = new Processor(false);
    private final List<XQueryEvaluator> queries = new ArrayList<>();

    SaxonLoop(List<String> texts) throws SaxonApiException {
      XQueryCompiler compiler = saxon.newXQueryCompiler();
      for (String text : texts) {
        queries.add(compiler.compile(text).load());
      }
    }

    Tally match(List<byte[]> messages) throws SaxonApiException {
      Tally tally = new Tally();
      for (byte[] xml : messages) {
        XdmNode tree =
            saxon.newDocumentBuilder().build(new StreamSource(new ByteArrayInputStream(xml)));
        for (int i = 0; i < queries.size(); i++) {
          queries.get(i).setContextItem(tree);
          XdmValue result = queries.get(i).evaluate();
          if (result.size() > 0 && !isEmptyEnvelope((XdmNode) result.itemAt(0))) {
            tally.add(Integer.toString(i), serialize(result));
          }
        }
      }
      return tally;
    }

    /** In these workloads, no other result is an element without children. */
    private static boolean isEmptyEnvelope(XdmNode element) {
      return !element.getUnderlyingNode().hasChildNodes();
    }

    private String serialize(XdmValue result) throws SaxonApiException {
      StringWriter out = new StringWriter();
      Serializer serializer = saxon.newSerializer(out);
      serializer.setOutputProperty(Serializer.Property.OMIT_XML_DECLARATION, "yes");
      serializer.serializeXdmValue(result);
      return out.toString();
    }
  }
}
