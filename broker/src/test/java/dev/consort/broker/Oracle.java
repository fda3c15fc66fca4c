package dev.consort.broker;

import java.io.ByteArrayInputStream;
import java.io.StringWriter;
import java.time.Instant;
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
import net.sf.saxon.s9api.XdmNode;
import net.sf.saxon.s9api.XdmValue;
import net.sf.saxon.s9api.XmlProcessingError;
import net.sf.saxon.trans.XPathException;
import net.sf.saxon.value.DateTimeValue;
import org.xml.sax.InputSource;
import org.xml.sax.XMLReader;

/** Saxon between the JDK's parser and {@link OracleXml}, sharing no code with the broker. */
final class Oracle {
  static final String NOTHING = "(nothing)";
  static final String ERROR = "error ";

  private static final Processor SAXON = new Processor(false);

  private XQueryExecutable query;
  private String staticError;

  Oracle(String text) {
    int body = text.startsWith("declare") && text.contains(";\n") ? text.indexOf(";\n") + 2 : 0;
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
    } catch (StackOverflowError | IllegalStateException optimizerFails) {
      compiler.getUnderlyingStaticContext().setOptimizerOptions(new OptimizerOptions(0));
      return compiler.compile(text);
    }
  }

  boolean compiles() {
    return query != null;
  }

  /** Whether the text breaks XQuery's grammar, whatever its names and types. */
  static boolean hasSyntaxError(String text) {
    List<XmlProcessingError> errors = new ArrayList<>();
    XQueryCompiler compiler = SAXON.newXQueryCompiler();
    compiler.setErrorReporter(errors::add);
    try {
      compile(compiler, text);
      return false;
    } catch (SaxonApiException invalid) {
      return errors.stream()
          .anyMatch(error -> String.valueOf(error.getErrorCode()).endsWith("XPST0003"));
    } catch (RuntimeException faultInSaxon) {
      return false;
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
    return answer(message, OracleXml::of);
  }

  /** As {@link #answer}, but written by Saxon's own serialiser under another output method. */
  String answer(XdmNode message, String method) {
    return answer(
        message,
        result -> {
          var out = new StringWriter();
          Serializer serializer = SAXON.newSerializer(out);
          serializer.setOutputProperty(Serializer.Property.METHOD, method);
          serializer.serializeXdmValue(result);
          return out.toString();
        });
  }

  private interface ResultWriter {
    String of(XdmValue result) throws SaxonApiException;
  }

  private String answer(XdmNode message, ResultWriter writer) {
    if (query == null) {
      return staticError;
    }
    try {
      XQueryEvaluator evaluator = query.load();
      evaluator.setErrorReporter(error -> {});
      evaluator.setContextItem(message);
      evaluator.setExternalVariable(new QName("doc"), message);
      evaluator
          .getUnderlyingQueryContext()
          .setCurrentDateTime(DateTimeValue.fromJavaInstant(Instant.now()));
      XdmValue result = evaluator.evaluate();
      if (result.size() == 0
          || (result.size() == 1
              && result.itemAt(0) instanceof XdmAtomicValue value
              && value.getValue().equals(false))) {
        return NOTHING;
      }
      return writer.of(result);
    } catch (XPathException impossible) {
      throw new AssertionError(impossible);
    } catch (SaxonApiException error) {
      return ERROR + error.getErrorCode().getLocalName();
    }
  }
}
