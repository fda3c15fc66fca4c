package dev.consort.broker.syntax;

import dev.consort.broker.message.NodeKind;
import dev.consort.broker.message.NodeName;
import dev.consort.broker.values.Atomic;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Parses the constructor of one element or attribute. */
final class ConstructorParser {
  private record WrittenAttribute(String name, List<QueryExpr> value) {}

  private final Parser parser;
  private final Scanner in;
  private final Map<String, String> declarations = new TreeMap<>();
  private final List<WrittenAttribute> attributes = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();
  private boolean sawExpression;

  ConstructorParser(Parser parser) {
    this.parser = parser;
    this.in = parser.in;
  }

  /** {@code element name { … }}, read as far as its opening brace. */
  QueryExpr computed(String keyword, String name) {
    if (keyword.equals("element")) {
      NodeName resolved = parser.names.resolve(name, NodeKind.ELEMENT, in);
      return new QueryExpr.Element(resolved, Map.of(), List.of(), List.of(parser.until("}")));
    }
    if (!keyword.equals("attribute") || name.equals("xmlns")) {
      throw in.unsupported("a " + (name.equals("xmlns") ? "namespace" : keyword) + " constructor");
    }
    return attribute(name, List.of(parser.until("}")));
  }

  /** {@code <name …>…</name>}. */
  QueryExpr direct() {
    if (in.rawSees("<!--") || in.rawSees("<?")) {
      throw in.unsupported(
          in.rawSees("<?") ? "a processing-instruction constructor" : "a comment constructor");
    }
    NameResolver outer = parser.names;
    in.expect("<");
    String name = in.rawQualifiedName();
    while (in.rawSkipSpace() && !in.rawSees(">") && !in.rawSees("/>")) {
      readAttribute();
    }
    NodeName resolved = parser.names.resolve(name, NodeKind.ELEMENT, in);
    List<QueryExpr.Attribute> resolvedAttributes = resolveAttributes();
    List<QueryExpr> content = in.rawAccept("/>") ? List.of() : content(name);
    parser.names = outer;
    return new QueryExpr.Element(
        resolved, declarations.isEmpty() ? Map.of() : declarations, resolvedAttributes, content);
  }

  private void readAttribute() {
    String name = in.rawQualifiedName();
    in.rawSkipSpace();
    require("=");
    in.rawSkipSpace();
    if (!name.equals("xmlns") && !name.startsWith("xmlns:")) {
      List<QueryExpr> value = attributeValue();
      flushText(value);
      attributes.add(new WrittenAttribute(name, List.copyOf(value)));
      return;
    }
    if (sawExpression) {
      throw in.unsupported("a namespace declared after a computed attribute");
    }
    String prefix = name.substring(Math.min(name.length(), "xmlns:".length()));
    if (!attributeValue().isEmpty() || declarations.put(prefix, text.toString()) != null) {
      throw in.error(name + " must be given once, as plain text");
    }
    parser.names = parser.names.declare(prefix, text.toString(), in);
    text.setLength(0);
  }

  /** The parts of a value, but for any text at its end, which is left in {@link #text}. */
  private List<QueryExpr> attributeValue() {
    String quote = in.rawSees("'") ? "'" : "\"";
    require(quote);
    List<QueryExpr> parts = new ArrayList<>();
    while (!in.rawAccept(quote) || in.rawSees(quote)) {
      if (in.rawSees("<")) {
        throw in.error("a < in an attribute must be written &lt;");
      }
      if (acceptEscape()) {
        continue;
      }
      if (in.rawAccept("{")) {
        flushText(parts);
        parts.add(parser.until("}"));
        sawExpression = true;
      } else {
        char character = in.rawNext("a closing " + quote);
        text.append(Scanner.isSpace(character) ? ' ' : character);
      }
    }
    return parts;
  }

  private List<QueryExpr.Attribute> resolveAttributes() {
    List<QueryExpr.Attribute> resolved = new ArrayList<>();
    Set<List<String>> seen = new HashSet<>();
    for (WrittenAttribute written : attributes) {
      QueryExpr.Attribute attribute = attribute(written.name(), written.value());
      if (!seen.add(List.of(attribute.name().namespace(), attribute.name().local()))) {
        throw in.error("the attribute " + written.name() + " is given twice");
      }
      resolved.add(attribute);
    }
    return List.copyOf(resolved);
  }

  private QueryExpr.Attribute attribute(String name, List<QueryExpr> value) {
    if (name.equals("xml:id")) {
      throw in.unsupported("a constructed xml:id");
    }
    return new QueryExpr.Attribute(parser.names.resolve(name, NodeKind.ATTRIBUTE, in), value);
  }

  private List<QueryExpr> content(String name) {
    require(">");
    List<QueryExpr> parts = new ArrayList<>();
    while (true) {
      if (!readText(name)) {
        text.setLength(0);
      }
      flushText(parts);
      if (in.rawAccept("</")) {
        break;
      }
      parts.add(
          in.rawAccept("{")
              ? parser.until("}")
              : parser.nested(new ConstructorParser(parser)::direct));
    }
    require(name);
    in.rawSkipSpace();
    require(">");
    return List.copyOf(parts);
  }

  /** Reads up to the next tag or brace. False if that was only whitespace, which is dropped. */
  private boolean readText(String name) {
    boolean significant = false;
    while (true) {
      if (in.rawAccept("<![CDATA[")) {
        while (!in.rawAccept("]]>")) {
          text.append(in.rawNext("\"]]>\""));
        }
        significant = true;
      } else if (acceptEscape()) {
        significant = true;
      } else if (in.rawSees("<") || in.rawSees("{")) {
        return significant;
      } else {
        char character = in.rawNext("</" + name + ">");
        text.append(character);
        significant |= !Scanner.isSpace(character);
      }
    }
  }

  private boolean acceptEscape() {
    if (in.rawSees("&")) {
      text.append(in.rawReference());
    } else if (in.rawAccept("{{")) {
      text.append('{');
    } else if (in.rawAccept("}}")) {
      text.append('}');
    } else if (in.rawSees("}")) {
      throw in.error("a plain } must be written }}");
    } else {
      return false;
    }
    return true;
  }

  private void flushText(List<QueryExpr> parts) {
    if (!text.isEmpty()) {
      parts.add(new QueryExpr.Written(parser.constants.add(new Atomic.Text(text.toString()))));
      text.setLength(0);
    }
  }

  private void require(String symbol) {
    if (!in.rawAccept(symbol)) {
      throw in.expected("\"" + symbol + "\"");
    }
  }
}
