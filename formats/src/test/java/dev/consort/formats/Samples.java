package dev.consort.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Short ways to read a sample file. Rows come back as one string, such as {@code [[1, x]]}. */
final class Samples {
  private Samples() {}

  static Input input(String name, byte[] bytes) {
    return Input.stream(new ByteArrayInputStream(bytes), name);
  }

  static Input input(String name, String text) {
    return input(name, text.getBytes(UTF_8));
  }

  static RecordReader open(Input input, Map<String, String> options, String... columns) {
    return Records.open(
        input,
        ReadOptions.parse(options),
        Arrays.stream(columns).map(WantedColumn::named).toList());
  }

  static List<List<String>> rows(RecordReader reader) {
    try (reader) {
      List<List<String>> rows = new ArrayList<>();
      for (String[] cells = reader.next(); cells != null; cells = reader.next()) {
        rows.add(Arrays.asList(cells));
      }
      return rows;
    }
  }

  /** Reads some columns. One written {@code @x} is {@code at "x"}. */
  static String select(Input input, Map<String, String> options, String... columns) {
    var wanted =
        Arrays.stream(columns)
            .map(name -> new WantedColumn(name, name.startsWith("@") ? name.substring(1) : null))
            .toList();
    return rows(Records.open(input, ReadOptions.parse(options), wanted)).toString();
  }

  static String select(String name, String text, String... columns) {
    return select(input(name, text), Map.of(), columns);
  }

  /** Reads the columns {@code a} and {@code b}. */
  static String read(Input input, Map<String, String> options) {
    return rows(open(input, options, "a", "b")).toString();
  }

  static String read(String name, String text) {
    return read(input(name, text), Map.of());
  }

  static String failure(Input input) {
    return catchThrowableOfType(FormatException.class, () -> read(input, Map.of())).getMessage();
  }

  static String failure(String name, String text) {
    return failure(input(name, text));
  }
}
