package dev.consort.broker.message;

import com.ctc.wstx.api.WstxInputProperties;
import com.ctc.wstx.stax.WstxInputFactory;
import java.io.StringReader;
import javax.xml.stream.Location;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLResolver;
import javax.xml.stream.XMLStreamException;
import org.codehaus.stax2.XMLInputFactory2;
import org.codehaus.stax2.XMLStreamLocation2;
import org.jspecify.annotations.Nullable;

/** Sets Woodstox up to read nothing but its input, and words its errors. */
final class Woodstox {
  /** Deep enough to skip an element that nests too deep and carry on after it. */
  private static final int SKIPPABLE_DEPTH = 100_000;

  private static final int TEXT_SEGMENT = 4000;

  private Woodstox() {}

  static XMLInputFactory factory(MessageLimits limits) {
    XMLResolver noDtd = (publicId, systemId, base, name) -> new StringReader("");
    XMLResolver noEntity =
        (publicId, systemId, base, name) -> {
          throw new XMLStreamException(
              "the external entity \"" + name + "\" is never fetched; write its text in place");
        };
    XMLInputFactory factory = new WstxInputFactory();
    factory.setProperty(WstxInputProperties.P_DTD_RESOLVER, noDtd);
    factory.setProperty(WstxInputProperties.P_ENTITY_RESOLVER, noEntity);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, true);
    factory.setProperty(WstxInputProperties.P_CACHE_DTDS, false);
    factory.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
    factory.setProperty(XMLInputFactory.IS_COALESCING, false);
    factory.setProperty(WstxInputProperties.P_MIN_TEXT_SEGMENT, TEXT_SEGMENT);
    int longest = (int) Math.max(limits.characters(), MessageLimits.DEFAULT.characters());
    factory.setProperty(WstxInputProperties.P_MAX_TEXT_LENGTH, longest);
    factory.setProperty(WstxInputProperties.P_MAX_ATTRIBUTE_SIZE, longest);
    factory.setProperty(
        WstxInputProperties.P_MAX_ELEMENT_DEPTH, Math.max(SKIPPABLE_DEPTH, limits.depth()));
    factory.setProperty(WstxInputProperties.P_MAX_ENTITY_COUNT, limits.entityExpansions());
    return factory;
  }

  static MessageException describe(XMLStreamException error, @Nullable Location reached) {
    String reason = String.valueOf(error.getMessage()).lines().findFirst().orElse("").strip();
    if (reason.length() > 1 && Character.isLowerCase(reason.charAt(1))) {
      reason = Character.toLowerCase(reason.charAt(0)) + reason.substring(1);
    }
    if (reason.equals("unexpected EOF in prolog")) {
      reason = "there is no XML element; the input is empty or cut short";
    }
    if (reason.matches("illegal character \\((NULL|\\(CTRL-CHAR, code 0\\)).*")) {
      reason = "these bytes are not valid in the XML's encoding, or hold a zero";
    }
    return at(error.getLocation() != null ? error.getLocation() : reached, reason);
  }

  /** Inside an entity, the place that a reader can find is that of the reference. */
  static MessageException at(@Nullable Location location, String reason) {
    Location place = location;
    while (place instanceof XMLStreamLocation2 nested && nested.getContext() != null) {
      place = nested.getContext();
    }
    return place == null
        ? new MessageException(reason, 1, 1)
        : new MessageException(reason, place.getLineNumber(), place.getColumnNumber());
  }
}
