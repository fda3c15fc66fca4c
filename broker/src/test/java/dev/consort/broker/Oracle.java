package dev.consort.broker;

import java.io.ByteArrayInputStream;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import javax.xml.parsers.SAXParserFactory;
import javax.xml.transform.sax.SAXSource;
import net.sf.saxon.expr.parser.OptimizerOptions;
import net.sf.saxon.s9api.Processor;
import net.sf.saxon.s9api.QName;
import net.sf.saxon.s9api.SaxonApiException;
import net.sf.saxon.s9api.Serializer;
import net.sf.saxon.s9api.XQueryCompiler;
import net.sf.saxon.s9api.XQueryEvaluator;
import net.sf.saxon.s9api.XQueryExecutable;
import net.sf.saxon.s9api.XdmAtomicValue;
import net.sf.saxon.s9api.XdmItem;
import net.sf.saxon.s9api.XdmNode;
import net.sf.saxon.s9api.XdmNodeKind;
import net.sf.saxon.s9api.XdmValue;
import org.xml.sax.InputSource;
import org.xml.sax.XMLReader;

/** Saxon on the JDK's parser, sharing no code with the broker. */
final class Oracle {
  static final String NOTHING = "(nothing)";
  static final String ERROR = "error ";

  private static final Processor SAXON = new Processor(false);

  private XQueryExecutable query;
  private String staticError;

  Oracle(String text) {
    int body = text.startsWith("declare") ? text.indexOf(";\n") + 2 : 0;
    XQueryCompiler compiler = SAXON.newXQueryCompiler();
    compiler.setErrorReporter(error -> {});
    try {
      query =
          compile(
              compiler,
              text.substring(0, body) + "declare variable $doc external;" + text.substring(body));
    } catch (SaxonApiException error) {
      staticError = ERROR + error.getErrorCode().getLocalName();
    }
  }

  private static XQueryExecutable compile(XQueryCompiler compiler, String text)
      throws SaxonApiException {
    try {
      return compiler.compile(text);
    } catch (StackOverflowError optimizerLoops) {
      compiler.getUnderlyingStaticContext().setOptimizerOptions(new OptimizerOptions(0));
      return compiler.compile(text);
    }
  }

  static XdmNode parse(byte[] xml) throws Exception {
    XMLReader reader = SAXParserFactory.newDefaultNSInstance().newSAXParser().getXMLReader();
    reader.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
    return SAXON
        .newDocumentBuilder()
        .build(new SAXSource(reader, new InputSource(new ByteArrayInputStream(xml))));
  }

  /** The result as XML, {@link #NOTHING} if it is empty or false, or the error's code. */
  String answer(XdmNode message) {
    if (query == null) {
      return staticError;
    }
    try {
      XQueryEvaluator evaluator = query.load();
      evaluator.setErrorReporter(error -> {});
      evaluator.setContextItem(message);
      evaluator.setExternalVariable(new QName("doc"), message);
      XdmValue result = evaluator.evaluate();
      if (result.size() == 0
          || (result.size() == 1
              && result.itemAt(0) instanceof XdmAtomicValue value
              && value.getValue().equals(false))) {
        return NOTHING;
      }
      List<XdmItem> items = new ArrayList<>();
      for (XdmItem item : result) {
        boolean attribute =
            item instanceof XdmNode node && node.getNodeKind() == XdmNodeKind.ATTRIBUTE;
        items.add(attribute ? new XdmAtomicValue(item.getStringValue()) : item);
      }
      StringWriter out = new StringWriter();
      Serializer serializer = SAXON.newSerializer(out);
      serializer.setOutputProperty(Serializer.Property.METHOD, "xml");
      serializer.setOutputProperty(Serializer.Property.OMIT_XML_DECLARATION, "yes");
      serializer.serializeXdmValue(new XdmValue(items));
      return out.toString();
    } catch (SaxonApiException error) {
      return ERROR + error.getErrorCode().getLocalName();
    }
  }
}
