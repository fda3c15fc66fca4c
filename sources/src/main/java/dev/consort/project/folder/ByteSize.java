package dev.consort.project.folder;

import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads sizes such as {@code 4096}, {@code 500MB} and {@code 1.5 GiB}. */
final class ByteSize {
  private static final Pattern SIZE = Pattern.compile("(\\d+(?:\\.\\d+)?) *(?:([kmgt])(i?)b|b)?");

  private ByteSize() {}

  static OptionalLong parse(String text) {
    Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!size.matches()) {
      return OptionalLong.empty();
    }
    double unit =
        size.group(2) == null
            ? 1
            : Math.pow(size.group(3).isEmpty() ? 1000 : 1024, 1 + "kmgt".indexOf(size.group(2)));
    return OptionalLong.of(Math.round(Double.parseDouble(size.group(1)) * unit));
  }
}
