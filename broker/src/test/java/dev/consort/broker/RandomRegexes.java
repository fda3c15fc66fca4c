package dev.consort.broker;

import java.util.Random;

/** Calls with a regular expression, over the letters of {@link RandomMessages#WORDS}. */
record RandomRegexes(Random random) {
  /** The pattern and the flags, as two arguments. It never matches the empty string. */
  String arguments() {
    return "'"
        + pick("", "", "", "^")
        + alternatives(2)
        + pick("", "", "", "$")
        + "'"
        + pick("", "", ", 'i'", ", 's'", ", 'mi'");
  }

  private String alternatives(int depth) {
    return sequence(depth) + (random.nextInt(4) == 0 ? "|" + sequence(depth) : "");
  }

  private String sequence(int depth) {
    return (random.nextInt(3) == 0 ? atom(0) + pick("?", "*", "*?", "{0,2}") : "")
        + atom(depth)
        + pick("", "", "", "+", "+?", "{1,2}", "{2}")
        + (random.nextBoolean() ? atom(0) + pick("", "", "?") : "");
  }

  private String atom(int depth) {
    if (depth > 0 && random.nextInt(3) == 0) {
      return pick("(", "(?:") + alternatives(depth - 1) + ")";
    }
    return pick(
        "x",
        "y",
        "xy",
        "Y",
        "y z",
        "ebr",
        "EB",
        "É",
        "😀",
        ".",
        "\\w",
        "\\W",
        "\\s",
        "\\p{Ll}",
        "[x-z]",
        "[^x]",
        "[a-z-[y]]");
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
