package dev.consort.project.adoption;

import dev.consort.algebra.ExpressionText;
import dev.consort.formats.Printable;
import dev.consort.project.imports.Identifiers;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A source that is yet to be written. Rules have no quoted names, so where a column has a name such
 * as {@code Order ID}, a view over the source gives SQL that name back.
 *
 * @param columns under their names in the table or file
 * @param from its {@code from} and {@code with}
 * @param descriptions by column, and the source's own under the empty name
 */
record SourceOutline(
    List<Entry> columns, String from, Map<String, String> descriptions, Set<String> needs) {
  /** A column, with its type as a declaration writes it. */
  record Entry(String name, String type) {}

  /** The identity of the source itself, where a view stands before it. */
  static String behind(String identity) {
    return identity + " rows";
  }

  /** The source and any view. The last has the given identity and name. */
  List<Candidate> candidates(String identity, String origin, String name, RelationNames names) {
    List<String> own = ownNames();
    if (own.equals(columns.stream().map(Entry::name).toList())) {
      return List.of(source(identity, origin, name));
    }
    String rows = names.of(behind(identity), Candidate.Kind.SOURCE, name + "_rows");
    String query =
        IntStream.range(0, own.size())
            .mapToObj(
                at ->
                    SqlSpelling.name(own.get(at))
                        + (own.get(at).equals(columns.get(at).name())
                            ? ""
                            : " AS " + SqlSpelling.name(columns.get(at).name())))
            .collect(Collectors.joining(",\n    ", "SELECT ", "\nFROM " + SqlSpelling.name(rows)));
    return List.of(
        source(behind(identity), origin, rows),
        Candidate.view(
            Candidate.Kind.VIEW,
            identity,
            origin,
            name,
            query,
            Set.of(behind(identity)),
            Map.of()));
  }

  private List<String> ownNames() {
    Set<String> taken = new HashSet<>();
    return columns.stream()
        .map(Entry::name)
        .map(name -> RelationNames.isPlain(name) ? name : Identifiers.of(name, "value"))
        .map(name -> Identifiers.numbered(name, each -> taken.add(each.toLowerCase(Locale.ROOT))))
        .toList();
  }

  private Candidate source(String identity, String origin, String name) {
    List<String> own = ownNames();
    StringBuilder text = new StringBuilder(comment("", "") + "source " + name + "(\n");
    for (int at = 0; at < own.size(); at++) {
      Entry column = columns.get(at);
      text.append(comment(column.name(), "    "))
          .append("    ")
          .append(own.get(at))
          .append(": ")
          .append(column.type());
      text.append(
          own.get(at).equals(column.name()) ? "" : " at " + ExpressionText.literal(column.name()));
      text.append(at < own.size() - 1 ? ",\n" : "\n");
    }
    return Candidate.of(
        Candidate.Kind.SOURCE, identity, origin, name, text + ") " + from + ".\n", needs);
  }

  private String comment(String column, String indent) {
    return descriptions
        .getOrDefault(column, "")
        .strip()
        .lines()
        .map(line -> (indent + "// " + Printable.escape(line)).stripTrailing() + "\n")
        .collect(Collectors.joining());
  }
}
