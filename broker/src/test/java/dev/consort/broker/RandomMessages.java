package dev.consort.broker;

import java.util.List;
import java.util.Random;

/** Small documents over a few names, so that names nest and constants recur. */
record RandomMessages(Random random, boolean namespaces, boolean recursive) {
  /** What messages that are not recursive keep to, and the others break. */
  static final String DTD =
      "<!ELEMENT r (a|b|c|d)*><!ELEMENT a (#PCDATA|b|c|d)*><!ELEMENT b (#PCDATA|c|d)*>"
          + "<!ELEMENT c (#PCDATA|d)*><!ELEMENT d (#PCDATA)>";

  static final List<String> WORDS = List.of("x", "y", "xy", "Y z", "zebra", "é😀");

  static final List<String> MOMENTS =
      List.of(
          "2026-11-30T23:00:00Z",
          "2026-12-31T00:00:00+01:00",
          "2026-12-30T23:00:00",
          "2026-12-31T00:00:00.5Z",
          "2027-01-01T00:00:00-14:00");
  private static final List<String> RSS_DATES =
      List.of(
          "Wed, 30 Dec 2026 18:00:00 EST",
          "31 Dec 2026 00:00 +0100",
          "Thu, 31 Dec 2026 09:30:00 GMT");
  private static final List<String> NUMBERS =
      List.of("1", "2", "3", "2.5", "-1", " 2 ", "1e1", "0", "0.1", "1234567");
  private static final List<String> ODD_TEXT =
      List.of("<![CDATA[x]]>y", "&#120;", "a&amp;b&lt;", "<!--n-->", "<?p q?>", " ", "\n");
  private static final List<String> DECLARATIONS =
      List.of("xmlns='urn:p'", "xmlns=''", "xmlns:p='urn:other'", "xmlns:z='urn:z'");

  String next() {
    StringBuilder xml = new StringBuilder(namespaces ? "<r xmlns:p='urn:p'>" : "<r>");
    for (int i = 2 + random.nextInt(3); i > 0; i--) {
      element(xml, 0, 4);
    }
    return xml.append("</r>").toString();
  }

  private void element(StringBuilder xml, int firstName, int levels) {
    int letter =
        recursive ? random.nextInt(3) : firstName + random.nextInt(Math.min(2, 4 - firstName));
    String name = (namespaces && random.nextInt(4) == 0 ? "p:" : "") + "abcd".charAt(letter);
    xml.append('<').append(name);
    if (namespaces && random.nextInt(4) == 0) {
      xml.append(' ').append(pick(DECLARATIONS));
    }
    if (random.nextInt(3) > 0) {
      xml.append(" n='").append(pick(NUMBERS)).append('\'');
    }
    if (random.nextBoolean()) {
      xml.append(namespaces && random.nextBoolean() ? " p:s='" : " s='")
          .append(pick(WORDS))
          .append('\'');
    }
    if (random.nextBoolean()) {
      xml.append(" d='").append(pick(MOMENTS)).append("' r='").append(pick(RSS_DATES)).append('\'');
    }
    xml.append('>');
    for (int i = random.nextInt(4); i > 0; i--) {
      if (levels > 0 && letter < 3 && random.nextInt(3) > 0) {
        element(xml, letter + 1, levels - 1);
      } else {
        xml.append(pick(random.nextInt(4) == 0 ? ODD_TEXT : WORDS));
      }
    }
    xml.append("</").append(name).append('>');
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
