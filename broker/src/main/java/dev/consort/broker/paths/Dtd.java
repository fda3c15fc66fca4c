package dev.consort.broker.paths;

import dev.consort.broker.message.Message;
import dev.consort.broker.message.MessageException;
import dev.consort.broker.message.NodeKind;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.jspecify.annotations.Nullable;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.XMLReader;
import org.xml.sax.ext.DefaultHandler2;

/**
 * What a DTD promises that a plan can use: the elements that never occur inside themselves. It
 * changes no message, and gives no defaults or entities. Names are compared without prefixes.
 */
public final class Dtd {
  /** Promises nothing. */
  public static final Dtd NONE = new Dtd(Map.of());

  private static final Pattern NAME = Pattern.compile("[^\\s()|,?*+]+");

  /** The names that do not nest, each with a number of its own. */
  private final Map<String, Integer> flat;

  private Dtd(Map<String, Integer> flat) {
    this.flat = flat;
  }

  /** Reads a DTD and the local files that it includes. A remote one is an error. */
  public static Dtd read(Path file) throws IOException, MessageException {
    Declarations declarations = new Declarations();
    try {
      XMLReader reader = SAXParserFactory.newDefaultInstance().newSAXParser().getXMLReader();
      reader.setProperty("http://xml.org/sax/properties/declaration-handler", declarations);
      reader.setEntityResolver(declarations);
      reader.setErrorHandler(declarations);
      String stub = "<!DOCTYPE any SYSTEM \"" + file.toUri().toASCIIString() + "\"><any/>";
      reader.parse(new InputSource(new StringReader(stub)));
    } catch (SAXParseException error) {
      throw new MessageException(
          String.valueOf(error.getMessage()), error.getLineNumber(), error.getColumnNumber());
    } catch (SAXException | ParserConfigurationException error) {
      throw new MessageException(String.valueOf(error.getMessage()), 0, 0);
    }
    if (declarations.children.isEmpty()) {
      throw new MessageException("the DTD declares no elements", 0, 0);
    }
    Map<String, Integer> flat = new HashMap<>();
    for (String name : declarations.children.keySet()) {
      if (!declarations.mayNest(name)) {
        flat.put(name, flat.size());
      }
    }
    return new Dtd(flat);
  }

  /** Whether no node of the path lies inside another, in a message that keeps the promise. */
  public boolean rulesOutNesting(PathState path) {
    NodeTest test = path.step().test();
    return test.kind() == NodeKind.ELEMENT
        && test.local() != null
        && flat.containsKey(test.local());
  }

  /** Whether the message keeps the promise. */
  public boolean holdsFor(Message message) {
    if (flat.isEmpty()) {
      return true;
    }
    int[] openUntil = new int[flat.size()];
    for (int node = 1; node < message.size(); node++) {
      Integer name =
          message.kind(node) == NodeKind.ELEMENT ? flat.get(message.name(node).local()) : null;
      if (name != null) {
        if (node < openUntil[name]) {
          return false;
        }
        openUntil[name] = message.end(node);
      }
    }
    return true;
  }

  /** Woodstox does not show content models, so the JDK's parser reads the declarations. */
  private static final class Declarations extends DefaultHandler2 {
    final Map<String, Set<String>> children = new LinkedHashMap<>();

    @Override
    public void elementDecl(String name, String model) {
      Set<String> allowed = children.computeIfAbsent(local(name), key -> new HashSet<>());
      NAME.matcher(model).results().forEach(child -> allowed.add(local(child.group())));
    }

    @Override
    public InputSource resolveEntity(
        @Nullable String name, @Nullable String publicId, @Nullable String base, String systemId)
        throws IOException, SAXException {
      Path file;
      try {
        URI uri = URI.create(base == null ? systemId : base).resolve(systemId.replace(" ", "%20"));
        if (!"file".equals(uri.getScheme())) {
          throw new SAXException("the DTD includes " + systemId + ", which is never fetched");
        }
        file = Path.of(uri);
      } catch (IllegalArgumentException notLocal) {
        throw new SAXException("the DTD includes " + systemId + ", which is no local file");
      }
      InputSource source = new InputSource(new ByteArrayInputStream(Files.readAllBytes(file)));
      source.setSystemId(file.toUri().toString());
      return source;
    }

    boolean mayNest(String name) {
      Set<String> inside = new HashSet<>();
      Deque<String> pending = new ArrayDeque<>(List.of(name));
      while (!pending.isEmpty()) {
        for (String child : children.getOrDefault(pending.pop(), Set.of())) {
          if (inside.add(child)) {
            pending.push(child);
          }
        }
      }
      return inside.contains(name) || inside.contains("ANY");
    }

    private static String local(String name) {
      return name.substring(name.indexOf(':') + 1);
    }
  }
}
