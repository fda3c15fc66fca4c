package dev.consort.algebra.groups;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.Type;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;

class GroupedCallsTest {
  private static final List<Type> INPUT =
      List.of(Type.INT, Type.decimal(12, 2), Type.FLOAT, Type.TEXT);

  private static AggregateCall call(String name, Integer... arguments) {
    return AggregateCall.of(name, List.of(arguments), INPUT);
  }

  @Test
  void exactNumbersHaveExactSumsAndAverages() {
    assertThat(call("sum", 0).type()).isEqualTo(Type.decimal(38, 0));
    assertThat(call("SUM", 1).type()).isEqualTo(Type.decimal(38, 2));
    assertThat(call("avg", 0).type()).isEqualTo(Type.decimal(35, 16));
    assertThat(call("avg", 1).type()).isEqualTo(Type.decimal(26, 16));
    assertThat(call("avg", 2).type()).isEqualTo(Type.FLOAT);
    assertThat(call("stddev", 0).type()).isEqualTo(Type.FLOAT);
  }

  @Test
  void aWrongCallNamesItsCause() {
    assertThatThrownBy(() -> call("sum", 3)).hasMessage("function sum(text) does not exist");
    assertThatThrownBy(() -> call("array_agg", 3))
        .hasMessage("the aggregate array_agg is not supported");
    assertThatThrownBy(() -> call("percentile_cont", 0).atFraction(new BigDecimal("1.5")))
        .hasMessage("percentile value 1.5 is not between 0 and 1");
    assertThatThrownBy(
            () -> call("string_agg", 3).ofDistinctValues().orderedBy(List.of(SortKey.ascending(0))))
        .hasMessageContaining("only by its argument");
  }

  @Test
  void aRangeOffsetMustFitItsSortKey() {
    Frame frame =
        new Frame(
            Frame.Mode.RANGE,
            Frame.Bound.preceding(BigDecimal.ONE, Frame.Unit.MONTHS),
            Frame.Bound.CURRENT);
    assertThatThrownBy(
            () -> WindowCall.of(call("sum", 0), List.of(SortKey.ascending(2)), frame, INPUT))
        .hasMessageContaining("not a distance between values of float");
    assertThatThrownBy(() -> frame.check(List.of(Type.NUMERIC)))
        .hasMessageContaining("a RANGE frame with an offset over numeric is not supported");
  }
}
