package dev.consort.broker.saxon;

import dev.consort.broker.syntax.ParsedQuery;
import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.Builtin;
import dev.consort.broker.values.DynamicException;
import dev.consort.broker.values.Item;
import dev.consort.broker.values.JsonResult;
import dev.consort.broker.values.OutputMethod;
import dev.consort.broker.values.SchemaCasts;
import java.io.StringWriter;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.sf.saxon.ma.map.KeyValuePair;
import net.sf.saxon.s9api.ItemType;
import net.sf.saxon.s9api.Processor;
import net.sf.saxon.s9api.QName;
import net.sf.saxon.s9api.SaxonApiException;
import net.sf.saxon.s9api.Serializer;
import net.sf.saxon.s9api.XQueryEvaluator;
import net.sf.saxon.s9api.XQueryExecutable;
import net.sf.saxon.s9api.XdmArray;
import net.sf.saxon.s9api.XdmAtomicValue;
import net.sf.saxon.s9api.XdmItem;
import net.sf.saxon.s9api.XdmMap;
import net.sf.saxon.s9api.XdmNode;
import net.sf.saxon.s9api.XdmNodeKind;
import net.sf.saxon.s9api.XdmValue;
import net.sf.saxon.trans.XPathException;
import net.sf.saxon.value.DateTimeValue;
import org.jspecify.annotations.Nullable;

/** A query that Saxon has compiled. Thread-safe. */
public final class SaxonQuery {
  private final XQueryExecutable executable;
  private final boolean enveloped;
  private final OutputMethod method;
  private final Processor processor;

  SaxonQuery(
      XQueryExecutable executable, boolean enveloped, OutputMethod method, Processor processor) {
    this.method = method;
    this.executable = executable;
    this.enveloped = enveloped;
    this.processor = processor;
  }

  public OutputMethod method() {
    return method;
  }

  /** The serialised result, or null if there is nothing to deliver. */
  public @Nullable String run(SaxonEngine.Input input, OffsetDateTime now) {
    try {
      XQueryEvaluator evaluator = executable.load();
      evaluator.setErrorReporter(error -> {});
      evaluator.setContextItem(input.tree());
      evaluator.setExternalVariable(new QName(ParsedQuery.MESSAGE_VARIABLE), input.tree());
      evaluator
          .getUnderlyingQueryContext()
          .setCurrentDateTime(DateTimeValue.fromOffsetDateTime(now));
      XdmValue result = evaluator.evaluate();
      if (!isDelivered(result)) {
        return null;
      }
      return method == OutputMethod.JSON
          ? JsonResult.of(items(result), Object::toString, Long.MAX_VALUE)
          : serialize(result);
    } catch (SaxonApiException error) {
      QName code = error.getErrorCode();
      throw new DynamicException(
          code == null ? "FOER0000" : code.getLocalName(), String.valueOf(error.getMessage()));
    } catch (DynamicException notJson) {
      throw notJson;
    } catch (XPathException | RuntimeException fault) {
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
    if (item instanceof XdmArray array) {
      return array.arrayLength() > 0;
    }
    return !ItemType.BOOLEAN.matches(item) || item.getStringValue().equals("true");
  }

  /** In the shared engine's forms, with each node as the string that stands for it in JSON. */
  private List<Item> items(XdmValue value) throws SaxonApiException {
    List<Item> items = new ArrayList<>();
    for (XdmItem item : value) {
      items.add(item(item));
    }
    return items;
  }

  private Item item(XdmItem item) throws SaxonApiException {
    if (item instanceof XdmMap map) {
      Map<String, List<Item>> entries = new LinkedHashMap<>();
      for (KeyValuePair entry : map.getUnderlyingValue().keyValuePairs()) {
        if (entries.put(entry.key().getStringValue(), items(XdmValue.wrap(entry.value())))
            != null) {
          throw new DynamicException("SERE0022", "two keys of a map are spelt alike");
        }
      }
      return new Item.NewMap(entries);
    } else if (item instanceof XdmArray array) {
      List<List<Item>> members = new ArrayList<>();
      for (XdmValue member : array.asList()) {
        members.add(items(member));
      }
      return new Item.NewArray(members);
    } else if (item instanceof XdmNode node) {
      return new Atomic.Text(
          node.getNodeKind() == XdmNodeKind.ATTRIBUTE ? node.getStringValue() : serialize(node));
    } else if (!item.isAtomicValue()) {
      throw new DynamicException("SERE0021", "JSON has no form for a function");
    }
    Atomic text = new Atomic.Text(item.getStringValue());
    if (ItemType.NUMERIC.matches(item)) {
      return SchemaCasts.apply(
          ItemType.DECIMAL.matches(item) ? Builtin.TO_DECIMAL : Builtin.TO_DOUBLE, text);
    }
    return ItemType.BOOLEAN.matches(item) ? SchemaCasts.apply(Builtin.TO_BOOLEAN, text) : text;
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
    serializer.setOutputProperty(
        Serializer.Property.METHOD, method == OutputMethod.TEXT ? "text" : "xml");
    serializer.setOutputProperty(Serializer.Property.OMIT_XML_DECLARATION, "yes");
    serializer.serializeXdmValue(new XdmValue(items));
    return out.toString();
  }
}
