package dev.consort.project.provenance.printing;

import dev.consort.algebra.errors.Place;
import dev.consort.formats.output.JsonObject;
import dev.consort.project.RecordedDecision;
import dev.consort.project.Unknown;
import dev.consort.project.provenance.Explanation;
import dev.consort.project.provenance.semirings.LeafRow;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The phrases and the JSON that the printers share. */
final class Words {
  private Words() {}

  /** What puts a row there, such as {@code rule step, genes.dl:14}. */
  static String of(Explanation.Derivation derivation) {
    String peers = derivation.peers().get(0);
    String what =
        switch (derivation.kind()) {
          case SOURCE ->
              "source of "
                  + peers
                  + (derivation.copies() > 1 ? ", " + derivation.copies() + " copies" : "");
          case FACT -> "fact";
          case ACCEPTED -> accepted(derivation.decision(), peers);
          case RULE -> rule(derivation.rule());
          case VIEW -> "view";
          case MERGE -> "merged by its key";
        };
    return Stream.concat(
            Stream.of(what + at(", ", derivation.place())), derivation.notes().stream())
        .collect(Collectors.joining("; "));
  }

  static String rule(String label) {
    return label.isEmpty() ? "rule" : "rule " + label;
  }

  /** A place after some words, or nothing if it is not known. */
  static String at(String words, Place place) {
    return place.isKnown() ? words + line(place) : "";
  }

  static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  static @Nullable Object printable(@Nullable Object value) {
    return value instanceof Unknown unknown
        ? new dev.consort.formats.output.UnknownCell(unknown.name())
        : value;
  }

  static @Nullable String place(Place place) {
    return place.isKnown() ? line(place) : null;
  }

  /** Adds the members that name a row. */
  static JsonObject naming(JsonObject json, LeafRow fact) {
    return json.put("relation", fact.relation())
        .put("row", fact.row().stream().map(Words::printable).toList());
  }

  private static String line(Place place) {
    return place.file() + (place.line() > 0 ? ":" + place.line() : "");
  }

  /** A decision that names no author is its project's. */
  private static String accepted(@Nullable RecordedDecision decision, String project) {
    String story = decision == null ? "accepted" : decision.story();
    return decision == null || decision.attribution().author().isEmpty()
        ? "accepted by " + project + story.substring("accepted".length())
        : story;
  }
}
