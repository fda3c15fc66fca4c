package dev.consort.project.adoption;

import dev.consort.project.imports.Identifiers;
import dev.consort.project.imports.ImportTarget;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Gives each imported thing a name in the project, and the same one when it is imported again. */
final class RelationNames {
  private final ImportTarget target;
  private final Map<String, String> byIdentity = new HashMap<>();

  RelationNames(ImportTarget target) {
    this.target = target;
  }

  /** The first of some names that is free, or else the last with a number. */
  String of(String identity, Candidate.Kind kind, String... wishes) {
    return byIdentity.computeIfAbsent(
        identity,
        unused ->
            target
                .earlier(identity)
                .map(earlier -> earlier.file().path().replaceAll(".*/|\\.\\w+$", ""))
                .orElseGet(
                    () -> claim(kind, Stream.of(wishes).map(RelationNames::plain).toList())));
  }

  /** Whether rules can spell a name as it is. */
  static boolean isPlain(String name) {
    return name.matches("[\\p{L}_][\\p{L}\\p{M}\\p{Nd}_]*");
  }

  private static String plain(String name) {
    boolean fits = isPlain(name) && name.getBytes(StandardCharsets.UTF_8).length <= 60;
    return fits ? name.toLowerCase(Locale.ROOT) : Identifiers.of(name, "unnamed");
  }

  private String claim(Candidate.Kind kind, List<String> wishes) {
    String likely =
        wishes.stream()
            .filter(name -> !target.hasName(name))
            .findFirst()
            .orElse(wishes.get(wishes.size() - 1));
    return target.claim(likely, kind.pathFormat());
  }
}
