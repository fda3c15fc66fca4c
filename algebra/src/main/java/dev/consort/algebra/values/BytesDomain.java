package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The values of {@code bytea}, as {@link ByteString}. */
enum BytesDomain implements Domain {
  INSTANCE;

  private static final String PREFIX = "\\x";

  /** A text without a backslash stands for its own bytes. */
  @Override
  public ByteString parse(String text) {
    if (text.indexOf('\\') < 0) {
      return ByteString.of(text.getBytes(StandardCharsets.UTF_8));
    } else if (!text.startsWith(PREFIX)
        || text.length() % 2 != 0
        || !text.chars().skip(PREFIX.length()).allMatch(HexFormat::isHexDigit)) {
      throw WrittenForm.invalid(text, Type.BYTEA);
    }
    return restore(text.toLowerCase(Locale.ROOT));
  }

  @Override
  public ByteString restore(String exactText) {
    return new ByteString(exactText.substring(PREFIX.length()));
  }

  @Override
  public String syntax() {
    return "\\\\x([0-9a-f][0-9a-f])*|[^\\\\]*";
  }

  @Override
  public Class<?> javaClass() {
    return ByteString.class;
  }

  @Override
  public Object zero() {
    return new ByteString("");
  }

  @Override
  public @Nullable Object admit(Object value) {
    return value instanceof byte[] bytes
        ? ByteString.of(bytes)
        : value instanceof ByteString bytes ? Domain.orNull(() -> parse(bytes.toString())) : null;
  }

  @Override
  public int compare(Object left, Object right) {
    return ((ByteString) left).hex().compareTo(((ByteString) right).hex());
  }
}
