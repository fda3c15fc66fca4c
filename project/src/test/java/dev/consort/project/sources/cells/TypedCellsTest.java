package dev.consort.project.sources.cells;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.consort.algebra.Type;
import java.time.LocalTime;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypedCellsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          INT       | " 007 "                       |                     | 7
          INT       | +5                            |                     | 5
          INT       | −5                            |                     | -5
          INT       | 12.0                          |                     | 12
          INT       | -9223372036854775808          |                     | -9223372036854775808
          INT       | 1,234,567                     |                     | 1234567
          INT       | 1.234.567                     |                     | 1234567
          INT       | 1 234                         |                     | 1234
          INT       | 1,234                         | decimal=.           | 1234
          INT       | 1.000                         | decimal=,           | 1000
          INT       | "  "                          |                     | null
          INT       | "NA "                         | null=NA             | null
          FLOAT     | -0.0                          |                     | 0.0
          FLOAT     | NaN                           |                     | NaN
          FLOAT     | NaN                           | null=NaN            | null
          FLOAT     | -Inf                          |                     | -Infinity
          FLOAT     | 1.234                         |                     | 1.234
          FLOAT     | 1,5                           |                     | 1.5
          FLOAT     | 0,125                         |                     | 0.125
          FLOAT     | 1,234                         | decimal=,           | 1.234
          FLOAT     | 1,5E-3                        |                     | 0.0015
          FLOAT     | .5                            |                     | 0.5
          DECIMAL   | 1.234,5                       |                     | 1234.50
          DECIMAL   | 1,234.5                       |                     | 1234.50
          DECIMAL   | 1'234.500                     |                     | 1234.50
          DECIMAL   | 0                             |                     | 0.00
          BOOL      | TRUE                          |                     | true
          BOOL      | No                            |                     | false
          BOOL      | 1                             |                     | true
          TEXT      | " 007 "                       |                     | " 007 "
          DATE      | 2026-01-31                    |                     | 2026-01-31
          DATE      | 2026/1/3                      |                     | 2026-01-03
          DATE      | 20260131                      |                     | 2026-01-31
          DATE      | 31.01.2026                    |                     | 2026-01-31
          DATE      | 1/31/2026                     |                     | 2026-01-31
          DATE      | 04/04/2026                    |                     | 2026-04-04
          DATE      | 3-Apr-2026                    |                     | 2026-04-03
          DATE      | Friday, April 3rd, 2026       |                     | 2026-04-03
          DATE      | 2026-01-31 00:00:00           |                     | 2026-01-31
          DATE      | 3/4/2026                      | date_format=dd/MM/yyyy | 2026-04-03
          DATE      | 03/04/26                      | date_format=MM/dd/yy | 2026-03-04
          DATE      | 03042026                      | date_format=ddMMyyyy | 2026-04-03
          TIMESTAMP | 2026-01-31                    |                     | 2026-01-31T00:00
          TIMESTAMP | 2026-01-31T12:30:45           |                     | 2026-01-31T12:30:45
          TIMESTAMP | 2026-01-31 00:30:00.25+01:00  |                     | 2026-01-30T23:30:00.250
          TIMESTAMP | 1/31/2026 12:05 AM            |                     | 2026-01-31T00:05
          TIMESTAMP | 03/04/2026 1:05 pm            | date_format=dd/MM/yyyy | 2026-04-03T13:05
          TIMESTAMP | 03/04/2026 13h05              | date_format=dd/MM/yyyy HH'h'mm | 2026-04-03T13:05
          """)
  void readsWhatCanMeanOneThing(Type.Kind kind, String cell, String option, String value) {
    assertThat(String.valueOf(cells(option).value(cell, type(kind), false))).isEqualTo(value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INT       | 1.5                          |           | not a whole number
          INT       | 9223372036854775808          |           | 64 bits
          INT       | 1,234                        |           | `decimal`
          INT       | 1.000                        |           | `decimal`
          INT       | 1.23457E+11                  |           | spreadsheet
          INT       | -                            |           | `null`
          INT       | 1 2                          |           | not an int
          INT       | ١٢                           |           | not an int
          FLOAT     | 1,234                        |           | `decimal`
          FLOAT     | 1.5                          | decimal=, | `decimal`
          FLOAT     | 1,5                          | decimal=. | `decimal`
          DECIMAL   | NaN                          |           | not a decimal
          FLOAT     | 1d                           |           | not a float
          FLOAT     | 1e999                        |           | range
          FLOAT     | 1e-999                       |           | range
          DECIMAL   | 0.125                        |           | more digits
          DECIMAL   | 10000                        |           | too large
          BOOL      | 2                            |           | not a bool
          DATE      | 03/04/2026                   |           | `date_format`
          DATE      | 31/01/26                     |           | `date_format`
          DATE      | 2026-02-30                   |           | no such day
          DATE      | 46053                        |           | count of days
          DATE      | 0000-01-01                   |           | years
          DATE      | 2026-01-31 12:00             |           | time of day
          DATE      | 2026-01-311                  |           | not a date
          DATE      | 46053                        |           | not a date
          DATE      | 01/31/2026                   | date_format=dd/MM/yyyy | `date_format`
          DATE      | 31/01/26                     | date_format=dd/MM/yyyy | `date_format`
          TIMESTAMP | 2026-01-31 12:00:00.1234567  |           | microseconds
          TIMESTAMP | 2026-01-31 12:00 EST         |           | not a timestamp
          """)
  void refusesTheRestAndSaysWhy(Type.Kind kind, String cell, String option, String cause) {
    Misfit misfit =
        catchThrowableOfType(Misfit.class, () -> cells(option).value(cell, type(kind), false));
    assertThat(misfit.getMessage() + " " + misfit.help()).contains(cause);
  }

  @Test
  void doubtsAPointBeforeThreeDigitsInAFileWithDecimalCommas() {
    for (String[] order : new String[][] {{"1.234", "1,5"}, {"1,5", "1.234"}}) {
      TypedCells cells = cells(null);
      cells.value(order[0], Type.FLOAT, false);
      assertThatThrownBy(() -> cells.value(order[1], Type.FLOAT, false))
          .hasMessageContaining("both \"1.234\" and \"1,5\"");
    }
  }

  @Test
  void takesALiteralAsItsFormatSpellsIt() {
    assertThat(cells("decimal=,").value("1.000", Type.INT, true)).isEqualTo(1L);
    assertThat(cells(null).value("1e3", Type.INT, true)).isEqualTo(1000L);
  }

  @Test
  void refusesTextThatADatabaseWouldAlter() {
    assertThat(cells(null).value("a😀", Type.TEXT, false)).isEqualTo("a😀");
    assertThatThrownBy(() -> cells(null).value("😀".substring(1), Type.TEXT, false))
        .hasMessageContaining("surrogate");
    assertThatThrownBy(() -> cells(null).value("a\0", Type.TEXT, false))
        .hasMessageContaining("U+0000");
  }

  @ParameterizedTest
  @ValueSource(strings = {"dd/mm/yyyy", "DD/MM/YYYY", "%d/%m/%Y", "dd/MM", "dd/MM/yyyy hh:mm", "{"})
  void refusesAPatternThatLosesPartOfADate(String pattern) {
    assertThatThrownBy(() -> cells("date_format=" + pattern)).hasMessageContaining("dd/MM/yyyy");
  }

  private static TypedCells cells(String option) {
    String[] parts = option == null ? null : option.split("=", 2);
    return new TypedCells(CellOptions.parse(parts == null ? Map.of() : Map.of(parts[0], parts[1])));
  }

  private static Type type(Type.Kind kind) {
    return kind == Type.Kind.DECIMAL ? Type.decimal(6, 2) : new Type(kind, 0, 0);
  }

  @Test
  void aTimeMayLackItsSecondsOrEndTheDay() {
    assertThat(Dates.toTime("2:30 PM")).isEqualTo(LocalTime.of(14, 30));
    assertThat(Dates.toTime("00:00:01.5")).isEqualTo(LocalTime.of(0, 0, 1, 500_000_000));
    assertThat(Dates.toTime("24:00")).isEqualTo(LocalTime.MAX);
  }
}
