package dev.consort.algebra.values;

import dev.consort.algebra.Type;

/** Truth values, as {@code Boolean}. False comes first. */
public enum BoolDomain implements Domain {
  INSTANCE;

  /** Matches those of {@link #syntax} that mean true. */
  public static final String TRUE = "t|tr|tru|true|y|ye|yes|on|1";

  private static final WrittenForm FORM =
      WrittenForm.of("(" + TRUE + ")|f|fa|fal|fals|false|n|no|of|off|0");

  @Override
  public Boolean parse(String text) {
    return FORM.read(text, Type.BOOL).group(1) != null;
  }

  @Override
  public String syntax() {
    return FORM.syntax();
  }

  @Override
  public Class<?> javaClass() {
    return Boolean.class;
  }

  @Override
  public Object zero() {
    return false;
  }

  @Override
  public String literal(Object value) {
    return print(value);
  }

  @Override
  public int compare(Object left, Object right) {
    return Boolean.compare((Boolean) left, (Boolean) right);
  }
}
