package dev.consort.benchmarks.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.broker.Broker;
import dev.consort.broker.BrokerOptions;
import dev.consort.broker.message.Message;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Real UniProt entries, and subscriptions of six kinds. Most ask for a near miss of a real value,
 * as for another entry of the database; a chosen share ask for a value that some message has.
 */
final class Proteins {
  private static final String PROLOG = "declare default element namespace '%s';\n";

  /** A query, and a path to the real values of its first constant. */
  private record Kind(String values, String query) {}

  private static final List<Kind> KINDS =
      List.of(
          new Kind(
              "/entry/accession",
              """
              for $e in /entry where $e/accession = "%s"
              return <protein>{$e/name, $e/protein//fullName[1], $e/organism/name}</protein>"""),
          new Kind(
              "//dbReference[@type = 'PubMed']/@id",
              """
              for $r in //reference, $d in $r/citation/dbReference
              where $d/@type = "PubMed" and $d/@id = "%s"
              return <cited in="{/entry/name}">{$r/citation/title, $r/scope}</cited>"""),
          new Kind(
              "//person/@name",
              """
              <papers>{
                for $c in //citation where $c/authorList/person/@name = "%s" and $c/@date >= "1980"
                order by $c/@date return <paper year="{$c/@date}">{$c/title/text()}</paper>
              }</papers>"""),
          new Kind(
              "//feature/@description",
              """
              for $f in /entry[organism//taxon = "Eukaryota"]/feature[@description = "%s"]
              return <feature type="{$f/@type}">{$f/location/*}</feature>"""),
          new Kind(
              "//citation/title/substring(., 10, 14)",
              """
              for $t in //citation/title where contains($t, "%s")
              return <mention>{$t/text()}</mention>"""),
          new Kind(
              "/entry/sequence/@mass",
              """
              for $e in /entry where $e/sequence/@mass >= %1$s and $e/sequence/@mass < %1$s.9
              return <mass of="{$e/accession[1]}">{count($e/feature)} features</mass>"""));

  private Proteins() {}

  /**
   * Each message is wanted by about one in {@code oneIn} subscriptions, if it has values enough.
   */
  static Workload workload(Path folder, int oneIn) throws Exception {
    List<byte[]> entries = entries(folder);
    String prolog = PROLOG.formatted(Workload.parse(entries.get(0)).name(1).namespace());
    List<List<String>> values = new ArrayList<>();
    for (Kind kind : KINDS) {
      values.add(values(entries, prolog + kind.values()));
    }
    return new Workload(
        "UniProt entries",
        entries,
        random -> {
          int kind = random.nextInt(KINDS.size());
          String value = values.get(kind).get(random.nextInt(values.get(kind).size()));
          if (random.nextInt(oneIn) >= entries.size()) {
            value =
                kind == KINDS.size() - 1 ? "" + random.nextInt(300_000) : nearMiss(value, random);
          }
          String escaped = value.replace("&", "&amp;").replace("\"", "\"\"");
          return prolog + KINDS.get(kind).query().formatted(escaped);
        });
  }

  /** The workload, with a tenth that ask for a pattern in a title or for a range of dates. */
  static Workload withPatternsAndDates(Workload plain, int oneIn) throws Exception {
    List<byte[]> entries = plain.messages();
    String prolog = PROLOG.formatted(Workload.parse(entries.get(0)).name(1).namespace());
    List<String> phrases =
        values(
            entries, prolog + "//citation/title/replace(substring(., 10, 14), '[^a-zA-Z ]', '.')");
    return plain.withATenth(
        "with patterns or dates",
        random -> {
          if (random.nextBoolean()) {
            return prolog
                + "for $e in /entry where %s return <changed>{$e/name}</changed>"
                    .formatted(Workload.dateRange("$e/@modified", random));
          }
          String phrase = phrases.get(random.nextInt(phrases.size()));
          return prolog
              + "for $t in //citation/title where matches($t, '%s.*(protein|gene)s?\\W'%s) return <mention>{$t/text()}</mention>"
                  .formatted(
                      random.nextInt(oneIn) < entries.size() ? phrase : nearMiss(phrase, random),
                      random.nextBoolean() ? ", 'i'" : "");
        });
  }

  private static String nearMiss(String value, Random random) {
    return value.substring(0, value.length() / 2) + Integer.toString(random.nextInt(1 << 30), 36);
  }

  /** The entries of all files below the folder that are in the namespace of the most of them. */
  private static List<byte[]> entries(Path folder) throws Exception {
    Broker whole = Workload.broker(BrokerOptions.DEFAULT, List.of("/"));
    Map<String, List<byte[]>> byNamespace = new TreeMap<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(f -> f.toString().endsWith(".xml")).sorted().toList()) {
        Message message = Workload.parse(Files.readAllBytes(file));
        for (int node = 1; node < message.size(); node++) {
          if (message.name(node).local().equals("entry")
              && message.name(message.parent(node)).local().equals("uniprot")) {
            String xml = whole.match(message.subtree(node)).deliveries().get(0).result();
            byNamespace
                .computeIfAbsent(message.name(node).namespace(), key -> new ArrayList<>())
                .add(xml.getBytes(UTF_8));
          }
        }
      }
    }
    return byNamespace.values().stream()
        .max(Comparator.comparingInt(List::size))
        .orElseThrow(() -> new IllegalArgumentException("no UniProt entries below " + folder));
  }

  private static List<String> values(List<byte[]> entries, String path) throws Exception {
    int body = path.indexOf('\n') + 1;
    String joined = path.substring(0, body) + "string-join(" + path.substring(body) + ", '|')";
    Broker broker = Workload.broker(BrokerOptions.DEFAULT, List.of(joined));
    Set<String> values = new TreeSet<>();
    for (byte[] entry : entries) {
      String found = broker.match(Workload.parse(entry)).deliveries().get(0).result();
      Pattern.compile("\\|").splitAsStream(found).filter(v -> !v.isEmpty()).forEach(values::add);
    }
    return List.copyOf(values);
  }
}
