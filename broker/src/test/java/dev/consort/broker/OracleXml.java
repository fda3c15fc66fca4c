package dev.consort.broker;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import net.sf.saxon.s9api.Axis;
import net.sf.saxon.s9api.XdmItem;
import net.sf.saxon.s9api.XdmNode;
import net.sf.saxon.s9api.XdmNodeKind;
import net.sf.saxon.s9api.XdmValue;

/** Writes the oracle's answers by the plain rules, using neither of the broker's serialisers. */
final class OracleXml {
  private static final Pattern IN_TEXT = Pattern.compile("[<>&\\r\\x7f-\\x9f\\u2028]");
  private static final Pattern IN_ATTRIBUTE = Pattern.compile(IN_TEXT + "|[\"\\n\\t]");
  private static final Map<String, String> NAMED =
      Map.of("<", "&lt;", ">", "&gt;", "&", "&amp;", "\"", "&#34;", "\r", "&#xD;", "\n", "&#xA;");

  private OracleXml() {}

  /** Values, and attributes that stand alone, are text with a space between neighbours. */
  static String of(XdmValue result) {
    StringBuilder xml = new StringBuilder();
    String space = "";
    for (XdmItem item : result) {
      if (item instanceof XdmNode node && node.getNodeKind() != XdmNodeKind.ATTRIBUTE) {
        xml.append(node(node, Map.of("", "")));
        space = "";
      } else {
        xml.append(space).append(escape(item.getStringValue(), IN_TEXT));
        space = " ";
      }
    }
    return xml.toString();
  }

  private static String node(XdmNode node, Map<String, String> declared) {
    return switch (node.getNodeKind()) {
      case DOCUMENT -> children(node, declared);
      case ELEMENT -> element(node, declared);
      case COMMENT -> "<!--" + node.getStringValue() + "-->";
      case PROCESSING_INSTRUCTION ->
          "<?"
              + name(node)
              + (node.getStringValue().isEmpty() ? "" : " ")
              + node.getStringValue()
              + "?>";
      default -> escape(node.getStringValue(), IN_TEXT);
    };
  }

  private static String element(XdmNode element, Map<String, String> declared) {
    Map<String, String> wanted = new TreeMap<>(Map.of("", ""));
    element
        .axisIterator(Axis.NAMESPACE)
        .forEachRemaining(binding -> wanted.put(name(binding), binding.getStringValue()));
    wanted.remove("xml");
    StringBuilder tag = new StringBuilder("<" + name(element));
    Map<String, String> inside = new TreeMap<>(declared);
    wanted.forEach(
        (prefix, uri) -> {
          if (!uri.equals(inside.put(prefix, uri))) {
            tag.append(attribute(prefix.isEmpty() ? "xmlns" : "xmlns:" + prefix, uri));
          }
        });
    element
        .axisIterator(Axis.ATTRIBUTE)
        .forEachRemaining(each -> tag.append(attribute(name(each), each.getStringValue())));
    String content = children(element, inside);
    return tag + (content.isEmpty() ? "/>" : ">" + content + "</" + name(element) + ">");
  }

  private static String children(XdmNode parent, Map<String, String> declared) {
    StringBuilder xml = new StringBuilder();
    parent.children().forEach(child -> xml.append(node(child, declared)));
    return xml.toString();
  }

  private static String name(XdmNode node) {
    return node.getUnderlyingNode().getDisplayName();
  }

  private static String attribute(String name, String value) {
    return " " + name + "=\"" + escape(value, IN_ATTRIBUTE) + "\"";
  }

  private static String escape(String text, Pattern special) {
    return special
        .matcher(text)
        .replaceAll(
            found ->
                NAMED.getOrDefault(
                    found.group(), "&#x%x;".formatted(found.group().codePointAt(0))));
  }
}
