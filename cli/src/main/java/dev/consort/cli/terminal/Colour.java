package dev.consort.cli.terminal;

/** Emphasis on a screen. No meaning rests on it alone. */
public enum Colour {
  RED("1;31"),
  GREEN("1;32"),
  YELLOW("1;33"),
  BLUE("1;34"),
  BOLD("1");

  private final String code;

  Colour(String code) {
    this.code = code;
  }

  public String paint(String text, boolean enabled) {
    return enabled ? "\033[" + code + "m" + text + "\033[0m" : text;
  }
}
