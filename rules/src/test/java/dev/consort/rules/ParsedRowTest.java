package dev.consort.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.program.Relation;
import dev.consort.rules.checking.WrittenCell;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParsedRowTest {
  private static final List<Relation> RELATIONS =
      Programs.parse("source sale(month: int, item: text, price: decimal(6,2)).").declared();

  @Test
  void aFactGivesTypedValues() {
    assertThat(ParsedRow.fact("Sale(3, null, price: 2).", RELATIONS).row())
        .containsExactly(3L, null, new BigDecimal("2.00"));
  }

  @Test
  void aPatternLeavesColumnsOpen() {
    assertThat(ParsedRow.pattern("sale(month: 3, item: _)", RELATIONS).cells())
        .containsExactly(new WrittenCell.Value(3L), new WrittenCell.Any(), new WrittenCell.Any());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sael(3, "x", 1)           | did you mean `sale`?
          sale(3, _, 1)             | expected a value, found `_`
          sale(3, pear, 1)          | put the whole fact in single quotes
          sale(month: 3)            | needs a value for `item`, `price`
          sale(3.5, "x", 1)         | 3.5 does not fit the column `month` of `sale` exactly
          sale(3, unknown("u"), 1)  | cannot hold an unknown
          sale(3, "x", 1            | expected `,` or `)`, found the end
          sale(3, "x", 1) more      | found `more`
          ''                        | expected a name, found the end
          """)
  void mistakesAreNamed(String text, String message) {
    assertThatThrownBy(() -> ParsedRow.fact(text, RELATIONS))
        .hasMessageContaining(message)
        .hasMessageContaining("note: in " + text);
  }
}
