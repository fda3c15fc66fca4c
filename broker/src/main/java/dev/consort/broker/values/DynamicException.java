package dev.consort.broker.values;

/** An error in evaluating a query, under the code that the XQuery standard gives it. */
public final class DynamicException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int LONGEST_QUOTE = 40;

  private final String code;

  public DynamicException(String code, String reason) {
    super(reason, null, false, false);
    this.code = code;
  }

  public static DynamicException wrongType(String reason) {
    return new DynamicException("XPTY0004", reason);
  }

  public static DynamicException pastLimit(String reason) {
    return new DynamicException("XPDY0130", reason);
  }

  static DynamicException cannotCast(String text, String target) {
    String shown = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
    return new DynamicException("FORG0001", "\"" + shown + "\" is not " + target);
  }

  public String code() {
    return code;
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
