package dev.consort.broker.values;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The functions of the shared engine, each with the numbers of arguments that it takes. */
public enum Builtin {
  TRUE("true", 0, 0),
  FALSE("false", 0, 0),
  NOT("not", 1, 1),
  BOOLEAN("boolean", 1, 1),
  EXISTS("exists", 1, 1),
  EMPTY("empty", 1, 1),
  POSITION("position", 0, 0),
  LAST("last", 0, 0),
  COUNT("count", 1, 1),
  SUM("sum", 1, 1),
  AVG("avg", 1, 1),
  MIN("min", 1, 1),
  MAX("max", 1, 1),
  DISTINCT_VALUES("distinct-values", 1, 1),
  DATA("data", 0, 1),
  STRING("string", 0, 1),
  NUMBER("number", 0, 1),
  NAME("name", 0, 1),
  LOCAL_NAME("local-name", 0, 1),
  NAMESPACE_URI("namespace-uri", 0, 1),
  CONCAT("concat", 2, Integer.MAX_VALUE),
  STRING_JOIN("string-join", 1, 2),
  CONTAINS("contains", 2, 2),
  STARTS_WITH("starts-with", 2, 2),
  ENDS_WITH("ends-with", 2, 2),
  SUBSTRING("substring", 2, 3),
  SUBSTRING_BEFORE("substring-before", 2, 2),
  SUBSTRING_AFTER("substring-after", 2, 2),
  STRING_LENGTH("string-length", 0, 1),
  NORMALIZE_SPACE("normalize-space", 0, 1),
  UPPER_CASE("upper-case", 1, 1),
  LOWER_CASE("lower-case", 1, 1),
  TRANSLATE("translate", 3, 3),
  ABS("abs", 1, 1),
  ROUND("round", 1, 1),
  FLOOR("floor", 1, 1),
  CEILING("ceiling", 1, 1),
  NEGATE("unary -", 1, 1),
  TO_STRING("xs:string", 1, 1),
  TO_INTEGER("xs:integer", 1, 1),
  TO_DECIMAL("xs:decimal", 1, 1),
  TO_DOUBLE("xs:double", 1, 1);

  private final String spelling;
  private final int fewest;
  private final int most;

  Builtin(String spelling, int fewest, int most) {
    this.spelling = spelling;
    this.fewest = fewest;
    this.most = most;
  }

  public static @Nullable Builtin find(String name, int arguments) {
    for (Builtin function : values()) {
      if (function.spelling.equals(name)
          && arguments >= function.fewest
          && arguments <= function.most) {
        return function;
      }
    }
    return null;
  }

  /** Whether a call without arguments means a call on the context item. */
  public boolean defaultsToContext() {
    return fewest == 0 && most == 1;
  }

  public boolean returnsBoolean() {
    return switch (this) {
      case TRUE, FALSE, NOT, BOOLEAN, EXISTS, EMPTY, CONTAINS, STARTS_WITH, ENDS_WITH -> true;
      default -> false;
    };
  }

  /** Applies a function that maps one string to another. */
  public String rewrite(String text) {
    return switch (this) {
      case UPPER_CASE -> text.toUpperCase(Locale.ROOT);
      // Java alone would spell a final sigma differently, and XQuery's mapping takes no context.
      case LOWER_CASE -> text.replace('Σ', 'σ').toLowerCase(Locale.ROOT);
      case NORMALIZE_SPACE -> Strings.normalizeSpace(text);
      default -> text;
    };
  }

  @Override
  public String toString() {
    return spelling + "()";
  }
}
