package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import java.util.HexFormat;
import java.util.UUID;

/** The values of {@code uuid}, as {@code UUID}. They compare as their texts do. */
public enum UuidDomain implements Domain {
  INSTANCE;

  private static final String DIGITS = "(?:[0-9a-f]{4}-?){7}[0-9a-f]{4}";
  private static final WrittenForm FORM = WrittenForm.of(DIGITS + "|[{]" + DIGITS + "[}]");

  @Override
  public UUID parse(String text) {
    String digits =
        FORM.read(text, Type.UUID).group().replace("-", "").replace("{", "").replace("}", "");
    return new UUID(
        HexFormat.fromHexDigitsToLong(digits, 0, 16),
        HexFormat.fromHexDigitsToLong(digits, 16, 32));
  }

  @Override
  public UUID restore(String exactText) {
    return UUID.fromString(exactText);
  }

  @Override
  public String syntax() {
    return FORM.syntax();
  }

  @Override
  public Class<?> javaClass() {
    return UUID.class;
  }

  @Override
  public Object zero() {
    return new UUID(0, 0);
  }

  @Override
  public int compare(Object left, Object right) {
    var first = (UUID) left;
    var second = (UUID) right;
    int sign =
        Long.compareUnsigned(first.getMostSignificantBits(), second.getMostSignificantBits());
    return sign != 0
        ? sign
        : Long.compareUnsigned(first.getLeastSignificantBits(), second.getLeastSignificantBits());
  }
}
