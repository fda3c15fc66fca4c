package dev.consort.broker.values;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** How a result is written, as {@code declare option output:method} chooses. */
public enum OutputMethod {
  XML,
  TEXT,
  JSON;

  /** The namespace of the option, for which the prefix {@code output} needs no declaration. */
  public static final String NAMESPACE = "http://www.w3.org/2010/xslt-xquery-serialization";

  public static Optional<OutputMethod> named(String name) {
    return Stream.of(values())
        .filter(method -> method.name().toLowerCase(Locale.ROOT).equals(name.strip()))
        .findFirst();
  }

  public static String refusal(String name) {
    return "output:method must be \"xml\", \"text\" or \"json\", not \"" + name + "\"";
  }
}
