package dev.consort.algebra.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DomainsTest {
  /** Values in ascending order, as a cast prints them. */
  private static String ascending(Type.Kind kind) {
    return switch (kind) {
      case TEXT -> "|B|a|\uFFFD|😀";
      case INT -> "-9223372036854775808|0|9|10";
      case FLOAT -> "-Infinity|0|5e-324|5.684341886080802e-14|0.1|2e+23|Infinity|NaN";
      case DECIMAL -> "-999.99|0.00|9.50|10.00";
      case BOOL -> "false|true";
      case DATE -> "0001-01-01|1970-01-01|9999-12-31";
      case TIMESTAMP -> "1970-01-01 00:00:00|1970-01-01 00:00:00.000001|2024-02-29 23:59:59.5";
      case INTERVAL -> "-1 days +01:00:00|00:00:00|25:00:00|1 mon|30 days|31 days|1 year";
      case REAL -> "-Infinity|0|1e-45|0.1|123456|1.234567e+06|3.4028235e+38|NaN";
      case NUMERIC -> "-10|-9.50|0|0.00|1|1.0|1.05|10";
      case TIMESTAMPTZ ->
          "1800-01-01 00:00:00+00:53:28|1970-01-01 01:00:00+01|2024-10-27 02:30:00.5+02|2024-10-27 02:00:00+01";
      case TIME -> "00:00:00|09:05:00.25|23:59:59.999999";
      case UUID ->
          "00000000-0000-0000-0000-000000000000|7fffffff-0000-0000-8000-000000000000|80000000-0000-0000-0000-000000000000";
      case BYTEA -> "\\x|\\x00|\\x00ff|\\x80";
      case ENUM -> "sad|(so, so)|happy";
      case JSON -> "1e2|[ ]|null";
      case JSONB -> "[]|null|\"\"|\"a\"|-10|-2.5|-2|9|10|false|true|[2]|[1, 1]|{}|{\"a\": 1}";
      case ARRAY -> "{}|{-1}|{1.00,2}|{1.0,3}|{1,NULL}|{2}|{10}|{NULL}";
      case FOREIGN -> "|10.0.0.1|9.0.0.1";
    };
  }

  @ParameterizedTest
  @EnumSource(Type.Kind.class)
  void valuesAreReadPrintedAndOrdered(Type.Kind kind) {
    Type type =
        switch (kind) {
          case DECIMAL -> Type.decimal(5, 2);
          case TIMESTAMPTZ -> Type.timestamptz("Europe/Berlin");
          case ENUM -> Type.enumOf("my mood[]", List.of("sad", "(so, so)", "happy"));
          case FOREIGN -> Type.foreign("inet");
          case ARRAY -> Type.NUMERIC.array();
          default -> new Type(kind, 0, 0);
        };
    assertThat(Type.parse(type.encoded())).isEqualTo(type);
    Domain domain = Domain.of(type);
    List<String> texts = List.of(ascending(kind).split("\\|", -1));
    List<Object> values = texts.stream().map(domain::parse).toList();

    assertThat(values).hasOnlyElementsOfType(domain.javaClass()).contains(domain.zero());
    assertThat(values).map(domain::print).isEqualTo(texts);
    assertThat(values)
        .map(value -> domain.parse(Domain.ofValue(value).exactText(value)))
        .isEqualTo(values);
    assertThat(values).map(value -> domain.restore(domain.exactText(value))).isEqualTo(values);
    assertThat(values.stream().map(value -> OrderKeys.withText(value, type)).toList())
        .isSortedAccordingTo(TextDomain.INSTANCE);
    Set<Object> sorted = new TreeSet<>(domain);
    sorted.addAll(values);
    assertThat(sorted).containsExactlyElementsOf(values);
    assertThat(texts).allMatch(text -> text.toLowerCase(Locale.ROOT).matches(domain.syntax()));
  }

  @Test
  void onlyAnIntervalOfZeroNeedsNoUnit() {
    assertThat(IntervalDomain.INSTANCE.parse(" 0 ")).isEqualTo(Interval.ZERO);
    assertThatThrownBy(() -> IntervalDomain.INSTANCE.parse("0.5")).hasMessageContaining("interval");
  }

  @Test
  void aColumnAdmitsOnlyWhatItHoldsExactly() {
    Domain decimal = Domain.of(Type.decimal(5, 2));
    assertThat(decimal.admit(new BigDecimal("1.500"))).isEqualTo(new BigDecimal("1.50"));
    assertThat(
            Stream.of("1.505", "1000.00", "1e999999999").map(BigDecimal::new).map(decimal::admit))
        .containsOnlyNulls();
    assertThat(Stream.of("\uD83D", "\uDE00\uD83D", "😀\uDE00").map(TextDomain.INSTANCE::admit))
        .containsOnlyNulls();
    assertThat(TextDomain.INSTANCE.admit("😀😀")).isEqualTo("😀😀");
    assertThat(FloatDomain.INSTANCE.admit(Long.MAX_VALUE)).isNull();
    assertThat(FloatDomain.INSTANCE.admit(-0.0)).hasToString("0.0");
  }

  @Test
  void aNumeralOfMillionsOfDigitsIsRead() {
    Domain decimal = Domain.of(Type.decimal(5, 2));
    String digits = "5".repeat(3_000_000);
    assertThat(decimal.parse("0." + digits + "e2")).isEqualTo(new BigDecimal("55.56"));
    assertThatThrownBy(() -> decimal.parse(digits)).hasMessage("decimal out of range");
    assertThatThrownBy(() -> decimal.parse(digits + "x"))
        .hasMessageEndingWith("is not a valid decimal(5,2)");
  }
}
