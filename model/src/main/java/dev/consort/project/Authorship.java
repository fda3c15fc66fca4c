package dev.consort.project;

import dev.consort.algebra.errors.Problem;
import java.util.Map;

/** Who makes a version or a decision. It is a name that the writer gives, and proves nothing. */
public final class Authorship {
  private static final int LONGEST = 200;

  private Authorship() {}

  /** {@code CONSORT_AUTHOR}, or else the system's name for this process's user. */
  public static String local() {
    return in(System.getenv());
  }

  /** The same, in another environment. */
  public static String in(Map<String, String> environment) {
    String named = environment.getOrDefault("CONSORT_AUTHOR", "");
    return named.isBlank() ? System.getProperty("user.name", "") : named;
  }

  /** The name without space around it, or an error if it cannot be one. */
  static String checked(String name) {
    if (name.isBlank()
        || name.length() > LONGEST
        || name.chars().anyMatch(Character::isISOControl)) {
      throw Problem.of(
              Problem.Category.INPUT,
              "an author's name must be one line of 1 to " + LONGEST + " characters")
          .exception();
    }
    return name.strip();
  }
}
