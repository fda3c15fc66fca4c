package dev.consort.broker.saxon;

import dev.consort.broker.syntax.ParsedQuery;
import dev.consort.broker.values.DynamicException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import net.sf.saxon.s9api.ItemType;
import net.sf.saxon.s9api.Processor;
import net.sf.saxon.s9api.QName;
import net.sf.saxon.s9api.SaxonApiException;
import net.sf.saxon.s9api.Serializer;
import net.sf.saxon.s9api.XQueryEvaluator;
import net.sf.saxon.s9api.XQueryExecutable;
import net.sf.saxon.s9api.XdmAtomicValue;
import net.sf.saxon.s9api.XdmItem;
import net.sf.saxon.s9api.XdmNode;
import net.sf.saxon.s9api.XdmNodeKind;
import net.sf.saxon.s9api.XdmValue;
import org.jspecify.annotations.Nullable;

/** A query that Saxon has compiled. Thread-safe. */
public final class SaxonQuery {
  private final XQueryExecutable executable;
  private final boolean enveloped;
  private final Processor processor;

  SaxonQuery(XQueryExecutable executable, boolean enveloped, Processor processor) {
    this.executable = executable;
    this.enveloped = enveloped;
    this.processor = processor;
  }

  /** The serialised result, or null if there is nothing to deliver. */
  public @Nullable String run(SaxonEngine.Input input) {
    try {
      XQueryEvaluator evaluator = executable.load();
      evaluator.setErrorReporter(error -> {});
      evaluator.setContextItem(input.tree());
      evaluator.setExternalVariable(new QName(ParsedQuery.MESSAGE_VARIABLE), input.tree());
      XdmValue result = evaluator.evaluate();
      return isDelivered(result) ? serialize(result) : null;
    } catch (SaxonApiException error) {
      QName code = error.getErrorCode();
      throw new DynamicException(
          code == null ? "FOER0000" : code.getLocalName(), String.valueOf(error.getMessage()));
    } catch (RuntimeException fault) {
      // A fault inside Saxon is this subscription's failure, and must not stop the others.
      throw new DynamicException("FOER0000", "Saxon failed: " + fault);
    } catch (StackOverflowError tooDeep) {
      throw DynamicException.pastLimit("the query recurses too deep");
    }
  }

  private boolean isDelivered(XdmValue result) {
    if (result.size() != 1) {
      return result.size() > 0;
    }
    XdmItem item = result.itemAt(0);
    if (enveloped && item instanceof XdmNode envelope) {
      Iterator<XdmNode> children = envelope.children().iterator();
      XdmNode first = children.hasNext() ? children.next() : null;
      return first == null
          || first.getNodeKind() != XdmNodeKind.PROCESSING_INSTRUCTION
          || !first.getNodeName().getLocalName().equals(Envelopes.UNSENT);
    }
    return !ItemType.BOOLEAN.matches(item) || item.getStringValue().equals("true");
  }

  private String serialize(XdmValue result) throws SaxonApiException {
    List<XdmItem> items = new ArrayList<>();
    for (XdmItem item : result) {
      boolean attribute =
          item instanceof XdmNode node && node.getNodeKind() == XdmNodeKind.ATTRIBUTE;
      items.add(attribute ? new XdmAtomicValue(item.getStringValue()) : item);
    }
    StringWriter out = new StringWriter();
    Serializer serializer = processor.newSerializer(out);
    serializer.setOutputProperty(Serializer.Property.METHOD, "xml");
    serializer.setOutputProperty(Serializer.Property.OMIT_XML_DECLARATION, "yes");
    serializer.serializeXdmValue(new XdmValue(items));
    return out.toString();
  }
}
