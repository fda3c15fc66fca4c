package dev.consort.benchmarks.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Generated lists of books, whose sections either nest or do not, and subscriptions to them. */
record Bibliographies(boolean recursive) {
  private static final int MESSAGES = 20;
  private static final int BOOKS = 12;
  private static final int AUTHORS = 200_000;
  private static final int TOPICS = 500_000;

  /** Few enough that a condition on one holds somewhere in many messages. */
  private static final int LABELS = 2000;

  private static final List<String> SELECTIVE =
      List.of(
          "for $b in /bib/book where $b/author/last = 'author%1$d' return <book>{$b/title, $b/price}</book>",
          "for $b in //book where $b/@year > 1990 and $b//last = 'author%1$d' return <by>{$b/author}</by>",
          "<sections>{for $s in //section where $s/title = 'topic%2$d' return <section>{$s//title}{$s//figure}</section>}</sections>",
          "for $b in //book[.//figure/title = 'topic%2$d'] return <b n='{count($b//section)}'>{$b/title}</b>");

  String dtd() {
    return """
        <!ELEMENT bib (book*)> <!ELEMENT book (title, author+, price, chapter*)>
        <!ELEMENT author (last, first)> <!ELEMENT chapter (title, section*)>
        <!ELEMENT section (title, (p | figure%s)*)> <!ELEMENT figure (title, image)>
        <!ELEMENT title (#PCDATA)> <!ELEMENT last (#PCDATA)> <!ELEMENT first (#PCDATA)>
        <!ELEMENT price (#PCDATA)> <!ELEMENT p (#PCDATA)> <!ELEMENT image EMPTY>
        """
        .formatted(recursive ? " | section" : "");
  }

  /** Subscriptions to one author or topic among very many. */
  Workload selective() {
    return workload(
        random ->
            pick(random, SELECTIVE).formatted(random.nextInt(AUTHORS), random.nextInt(TOPICS)));
  }

  /** As {@link #selective}, on dated books, with a tenth that ask for a pattern or for dates. */
  Workload withPatternsAndDates() {
    Workload plain = selective();
    Random days = new Random(4);
    List<byte[]> dated =
        plain.messages().stream()
            .map(
                xml ->
                    Pattern.compile("<book ")
                        .matcher(new String(xml, UTF_8))
                        .replaceAll(
                            tag ->
                                "<book published='"
                                    + LocalDate.ofEpochDay(days.nextInt(Workload.DAYS))
                                    + "' ")
                        .getBytes(UTF_8))
            .toList();
    return new Workload(plain.name(), dated, plain.subscription())
        .withATenth(
            "with patterns or dates",
            random ->
                random.nextBoolean()
                    ? "for $b in /bib/book[%s] return <new>{$b/title}</new>"
                        .formatted(Workload.dateRange("@published", random))
                    : "for $t in //section/title[matches(., '^topic%d\\d?$')] return <topic>{$t/text()}</topic>"
                        .formatted(TOPICS / 50 + random.nextInt(TOPICS - TOPICS / 50)));
  }

  /** Subscriptions with varied paths, one condition and two result paths. */
  Workload varied() {
    return workload(
        random -> {
          boolean section = random.nextInt(3) > 0;
          String binding =
              section
                  ? pick(
                      random,
                      List.of(
                          "//section", "//chapter//section", "/bib//section", "//book/*/section"))
                  : pick(random, List.of("//chapter", "/bib/book/chapter", "//book//chapter"));
          List<String> conditions =
              section
                  ? List.of("/@label", "/figure/@label", "//figure/@label", "/figure//@label")
                  : List.of("/section/@label", "//section/@label", "/section//figure/@label");
          List<String> results =
              section
                  ? List.of(
                      "/title", "//title", "//figure", "/figure//title", "/p", "//figure//image")
                  : List.of(
                      "/title",
                      "//section/title",
                      "//section//title",
                      "/section//figure",
                      "//image");
          return "<hits>{for $x in %s where $x%s = 'label%d' return <hit>{$x%s}{$x%s}</hit>}</hits>"
              .formatted(
                  binding,
                  pick(random, conditions),
                  random.nextInt(LABELS),
                  pick(random, results),
                  pick(random, results));
        });
  }

  private Workload workload(Function<Random, String> subscription) {
    Random random = new Random(2);
    List<byte[]> messages = new ArrayList<>();
    while (messages.size() < MESSAGES) {
      StringBuilder xml = new StringBuilder("<bib>");
      for (int i = 0; i < BOOKS; i++) {
        book(xml, random);
      }
      messages.add(xml.append("</bib>").toString().getBytes(UTF_8));
    }
    return new Workload(
        recursive ? "recursive bibliographies" : "flat bibliographies", messages, subscription);
  }

  void book(StringBuilder xml, Random random) {
    title(xml.append("\n<book year='").append(1970 + random.nextInt(55)).append("'>"), random);
    for (int i = random.nextInt(3); i >= 0; i--) {
      xml.append("<author><last>author").append(random.nextInt(AUTHORS));
      xml.append("</last><first>A.</first></author>");
    }
    xml.append("<price>").append(5 + random.nextInt(95)).append(".50</price>");
    for (int chapter = 0; chapter < 2; chapter++) {
      title(xml.append("\n<chapter>"), random);
      for (int i = recursive ? 1 : 4; i > 0; i--) {
        section(xml, random, recursive ? 3 : 0);
      }
      xml.append("</chapter>");
    }
    xml.append("</book>");
  }

  private static void section(StringBuilder xml, Random random, int levelsBelow) {
    title(
        xml.append("\n<section label='label").append(random.nextInt(LABELS)).append("'>"), random);
    xml.append("<p>A paragraph of plain text, as long as a short sentence.</p>");
    if (random.nextBoolean()) {
      title(xml.append("<figure label='label").append(random.nextInt(LABELS)).append("'>"), random);
      xml.append("<image source='plate.png'/></figure>");
    }
    if (levelsBelow > 0) {
      section(xml, random, levelsBelow - 1);
    }
    xml.append("</section>");
  }

  private static void title(StringBuilder xml, Random random) {
    xml.append("<title>topic").append(random.nextInt(TOPICS)).append("</title>");
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
