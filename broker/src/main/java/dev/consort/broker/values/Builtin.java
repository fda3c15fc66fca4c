package dev.consort.broker.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.broker.regex.CodePoints;
import java.net.URLEncoder;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
  HEAD("head", 1, 1),
  TAIL("tail", 1, 1),
  SUBSEQUENCE("subsequence", 2, 3),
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
  ENCODE_FOR_URI("encode-for-uri", 1, 1),
  MATCHES("matches", 2, 3),
  TOKENIZE("tokenize", 1, 3),
  REPLACE("replace", 3, 4),
  ABS("abs", 1, 1),
  ROUND("round", 1, 1),
  FLOOR("floor", 1, 1),
  CEILING("ceiling", 1, 1),
  TO_STRING("xs:string", 1, 1),
  TO_INTEGER("xs:integer", 1, 1),
  TO_DECIMAL("xs:decimal", 1, 1),
  TO_DOUBLE("xs:double", 1, 1),
  TO_BOOLEAN("xs:boolean", 1, 1),
  TO_DATE("xs:date", 1, 1),
  TO_DATE_TIME("xs:dateTime", 1, 1),
  TO_DURATION("xs:duration", 1, 1),
  TO_DAY_TIME("xs:dayTimeDuration", 1, 1),
  TO_YEAR_MONTH("xs:yearMonthDuration", 1, 1),
  PARSE_IETF_DATE("parse-ietf-date", 1, 1),
  CURRENT_DATE_TIME("current-dateTime", 0, 0),
  CURRENT_DATE("current-date", 0, 0),
  // What follows has a space in its name, so that no query can call it.
  NEGATE("unary -", 1, 1),
  RANGE("operator to", 2, 2),
  EXCEPT("operator except", 2, 2),
  INTERSECT("operator intersect", 2, 2),
  FOLD_CASE("fold case", 1, 1);

  private static final Map<String, Builtin> BY_SPELLING =
      Stream.of(values()).collect(Collectors.toMap(Builtin::spelling, function -> function));

  private final String spelling;
  private final int fewest;
  private final int most;

  Builtin(String spelling, int fewest, int most) {
    this.spelling = spelling;
    this.fewest = fewest;
    this.most = most;
  }

  public static @Nullable Builtin find(String name, int arguments) {
    Builtin function = BY_SPELLING.get(name);
    return function != null && arguments >= function.fewest && arguments <= function.most
        ? function
        : null;
  }

  public String spelling() {
    return spelling;
  }

  public boolean isCast() {
    return spelling.startsWith("xs:");
  }

  /** Whether it reads a date or a dateTime in a text. */
  public boolean readsMoment() {
    return this == TO_DATE || this == TO_DATE_TIME || this == PARSE_IETF_DATE;
  }

  /** Whether a call without arguments means a call on the context item. */
  public boolean defaultsToContext() {
    return fewest == 0 && most == 1;
  }

  public boolean returnsBoolean() {
    return switch (this) {
      case TRUE, FALSE, NOT, BOOLEAN, EXISTS, EMPTY, CONTAINS, STARTS_WITH, ENDS_WITH, MATCHES ->
          true;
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
      case FOLD_CASE -> CodePoints.fold(text);
      case ENCODE_FOR_URI ->
          URLEncoder.encode(text, UTF_8)
              .replace("+", "%20")
              .replace("*", "%2A")
              .replace("%7E", "~");
      default -> text;
    };
  }

  @Override
  public String toString() {
    return spelling + "()";
  }
}
