package dev.consort.formats;

import java.io.StringReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.InputSource;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.XMLReader;
import org.xml.sax.ext.DefaultHandler2;
import org.xml.sax.ext.Locator2;
import org.xml.sax.helpers.XMLFilterImpl;

/**
 * The XML parser under RDF/XML, which fetches nothing and takes no other XML for RDF. Ontologies
 * use entities for their prefixes, millions of times, so their size is limited and not their count.
 */
final class RdfXmlGuard extends XMLFilterImpl {
  private static final String RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
  private static final int LONGEST_ENTITY = 1024;
  private static final Pattern REFERENCE =
      Pattern.compile("&(?!#|(?:amp|lt|gt|quot|apos);)([^;]*);");

  /** In any other, the JDK turns what it cannot map into U+FFFD. */
  private static final Pattern CHECKED_ENCODING =
      Pattern.compile("(?i)utf-(8|16.*)|iso-8859-1|us-ascii");

  private @Nullable Locator locator;
  private boolean isBegun;

  XMLReader attach() {
    try {
      XMLReader reader = SAXParserFactory.newDefaultNSInstance().newSAXParser().getXMLReader();
      reader.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
      for (String limit : List.of("entityExpansion", "totalEntitySize", "entityReplacement")) {
        reader.setProperty("http://www.oracle.com/xml/jaxp/properties/" + limit + "Limit", "0");
      }
      reader.setProperty("http://xml.org/sax/properties/declaration-handler", new Entities());
      setParent(reader);
      return this;
    } catch (ParserConfigurationException | SAXException unsupported) {
      throw new IllegalStateException(unsupported);
    }
  }

  long line() {
    return locator == null ? 0 : locator.getLineNumber();
  }

  @Override
  public void setDocumentLocator(Locator documentLocator) {
    locator = documentLocator;
    super.setDocumentLocator(documentLocator);
  }

  @Override
  public InputSource resolveEntity(String publicId, String systemId) {
    return new InputSource(new StringReader(""));
  }

  @Override
  public void skippedEntity(String name) throws SAXException {
    throw refusal("the entity \"" + name + "\" is not declared in this file");
  }

  @Override
  public void startElement(String namespace, String local, String name, Attributes attributes)
      throws SAXException {
    if (!isBegun) {
      isBegun = true;
      if (!namespace.equals(RDF) || !local.equals("RDF")) {
        throw refusal("its root is <" + name + ">, not <rdf:RDF>");
      }
      if (locator instanceof Locator2 place
          && !CHECKED_ENCODING.matcher(place.getEncoding()).matches()) {
        throw refusal(
            "the encoding " + place.getEncoding() + " is not supported; save it as UTF-8");
      }
    }
    super.startElement(namespace, local, name, attributes);
  }

  private SAXException refusal(String reason) {
    return new SAXParseException(reason, locator);
  }

  private final class Entities extends DefaultHandler2 {
    private final Map<String, Long> lengths = new HashMap<>();

    @Override
    public void internalEntityDecl(String name, String value) throws SAXException {
      long length = value.length();
      for (Matcher inner = REFERENCE.matcher(value); length <= LONGEST_ENTITY && inner.find(); ) {
        length += lengths.getOrDefault(inner.group(1), (long) LONGEST_ENTITY);
      }
      if (length > LONGEST_ENTITY || name.startsWith("%")) {
        throw refusal(
            "the entity \"%s\" must be plain text of at most %d characters, using only entities declared above it"
                .formatted(name, LONGEST_ENTITY));
      }
      lengths.put(name, length);
    }

    @Override
    public void externalEntityDecl(String name, String publicId, String systemId)
        throws SAXException {
      throw refusal(
          "the external entity \"" + name + "\" is never fetched; write its text in place");
    }
  }
}
