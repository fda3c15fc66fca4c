package dev.consort.project.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;
import java.util.Locale;
import java.util.function.Predicate;

/** Makes names for the program out of the names of files and headings. */
public final class Identifiers {
  /** PostgreSQL keeps 63 bytes of a name, and a number may yet be added. */
  private static final int MOST_BYTES = 58;

  private Identifiers() {}

  /**
   * {@code "Gene ID"} and {@code geneId} become {@code gene_id}, and {@code 2020} {@code _2020}.
   */
  public static String of(String text, String ifNone) {
    String name =
        Normalizer.normalize(text, Normalizer.Form.NFKC)
            .replaceAll("(?<=\\p{Ll}{2})(?=\\p{Lu})", "_")
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^\\p{L}\\p{M}\\p{Nd}]+", "_")
            .replaceAll("^_|_$", "");
    name =
        name.substring(
            0,
            name.offsetByCodePoints(
                0, Math.min(MOST_BYTES, name.codePointCount(0, name.length()))));
    while (name.getBytes(UTF_8).length > MOST_BYTES) {
      name = name.substring(0, name.offsetByCodePoints(name.length(), -1));
    }
    if (name.isEmpty()) {
      return ifNone;
    }
    return Character.isLetter(name.codePointAt(0)) ? name : "_" + name;
  }

  /** The first of {@code name}, {@code name_2}, {@code name_3} and so on that can be claimed. */
  public static String numbered(String name, Predicate<String> claim) {
    String candidate = name;
    for (int number = 2; !claim.test(candidate); number++) {
      candidate = name + "_" + number;
    }
    return candidate;
  }
}
