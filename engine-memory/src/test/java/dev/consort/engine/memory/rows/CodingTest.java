package dev.consort.engine.memory.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CodingTest {
  private final ValueDictionary dictionary = new ValueDictionary();

  @Test
  void codesGiveTheirValuesBackAndCompareAsTheyDo() {
    check(
        Type.INT,
        Long.MIN_VALUE,
        Long.MIN_VALUE + (1L << 32) - 1,
        Long.MIN_VALUE + (1L << 32),
        -1L,
        0L,
        Long.MAX_VALUE);
    check(
        Type.FLOAT,
        Double.NEGATIVE_INFINITY,
        -1.5,
        -Double.MIN_VALUE,
        0.0,
        Double.MIN_VALUE,
        Double.POSITIVE_INFINITY,
        Double.NaN);
    check(Type.TEXT, "", "\u0001", "a", "abcd", "abcde", "\uffff", "😀");
    check(
        Type.decimal(38, 2),
        Stream.of("-1e35", "-9999999999999999.99", "0", "9999999999999999.99", "1e16")
            .map(text -> new BigDecimal(text).setScale(2))
            .toArray());
    check(Type.DATE, LocalDate.of(-4000, 1, 1), LocalDate.EPOCH, LocalDate.of(9999, 12, 31));
    check(
        Type.TIMESTAMP,
        LocalDateTime.parse("0001-01-01T00:00"),
        LocalDateTime.parse("1969-12-31T23:59:59.999999"),
        LocalDateTime.parse("+294000-01-01T00:00:00.000001"));
  }

  @Test
  void aNegativeZeroIsZero() {
    Coding floats = new Coding(Type.FLOAT);
    assertThat(floats.encode(-0.0, dictionary)).isEqualTo(floats.encode(0.0, dictionary));
  }

  private void check(Type type, Object... ascending) {
    Coding coding = new Coding(type);
    long[] codes = Stream.of(ascending).mapToLong(it -> coding.encode(it, dictionary)).toArray();
    ByteWriting log = new ByteWriting();
    dictionary.writeFrom(0, log);
    ValueDictionary replayed = new ValueDictionary();
    replayed.readMore(new ByteReading(log.toBytes(), 0));
    for (int one = 0; one < codes.length; one++) {
      assertThat(coding.decode(codes[one], replayed)).isEqualTo(ascending[one]);
      for (int other = 0; other < codes.length; other++) {
        assertThat(Integer.signum(coding.compare(codes[one], codes[other], dictionary)))
            .isEqualTo(Integer.compare(one, other));
      }
    }
  }
}
