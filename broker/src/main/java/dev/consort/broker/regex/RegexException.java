package dev.consort.broker.regex;

/** A regular expression that is malformed, or that cannot be matched within bounds. */
public final class RegexException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean unsupported;

  RegexException(String subject, boolean unsupported) {
    super(subject, null, false, false);
    this.unsupported = unsupported;
  }

  /** Whether the message names a construct, as opposed to a mistake. */
  public boolean isUnsupported() {
    return unsupported;
  }
}
