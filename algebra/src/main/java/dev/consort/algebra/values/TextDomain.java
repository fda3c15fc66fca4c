package dev.consort.algebra.values;

/** Texts, as {@code String}. They compare by code point. */
public enum TextDomain implements Domain {
  INSTANCE;

  @Override
  public String parse(String text) {
    return text;
  }

  @Override
  public String print(Object value) {
    return (String) value;
  }

  @Override
  public String syntax() {
    return ".*";
  }

  @Override
  public int compare(Object left, Object right) {
    var first = (String) left;
    var second = (String) right;
    int shared = Math.min(first.length(), second.length());
    for (int at = 0; at < shared; at++) {
      if (first.charAt(at) != second.charAt(at)) {
        return rank(first.charAt(at)) - rank(second.charAt(at));
      }
    }
    return first.length() - second.length();
  }

  /** Half of a pair stands for a code point above every single {@code char}. */
  private static int rank(char unit) {
    return Character.isSurrogate(unit) ? unit + Character.MIN_SUPPLEMENTARY_CODE_POINT : unit;
  }
}
