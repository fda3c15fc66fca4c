package dev.consort.formats;

import static dev.consort.formats.Samples.failure;
import static dev.consort.formats.Samples.input;
import static dev.consort.formats.Samples.open;
import static dev.consort.formats.Samples.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JsonLinesReaderTest {
  @Test
  void keepsValuesAsTheyAreWritten() {
    String text =
        """
        {"a": 1.10, "B": "", "other": [1]}

        {"b": {"x": [1e3, "}"]}, "a": 12345678901234567890123}
        {"a": null}
        {"b": true}
        """;
    assertThat(read("standard input", text))
        .isEqualTo(
            "[[1.10, ], [12345678901234567890123, {\"x\": [1e3, \"}\"]}], [null, null], [null, true]]");
  }

  @Test
  void allColumnsAreThoseOfTheFirstObjectsAndALateKeyIsNotDropped() {
    String text = "{\"a\":{\"x\":1}}\n{\"b\":2}\n" + "{\"a\":1}\n".repeat(20_000) + "{\"c\":3}\n";
    var reader = Records.openAll(input("t.jsonl", text), ReadOptions.DEFAULT, List.of());
    assertThat(reader.columns()).containsExactly("a", "b");
    assertThatThrownBy(() -> Samples.rows(reader))
        .hasMessageContainingAll("\"c\" is new", ":20003:");
  }

  @Test
  void namesTheCauseAndPlaceOfAFault() {
    assertThat(failure("t.jsonl", "{\"a\":1,\"b\":2}\n{\"a\":")).contains("invalid JSON", ":2:");
    assertThat(failure("t.json", "[{\"a\":1}]")).contains("expected a JSON object", "t.json:1:1");
    assertThat(failure("t.jsonl", "{\"a\":1} {}")).contains("more follows", "t.jsonl:1:9");
    assertThat(failure("t.jsonl", "{\"a\":1,\"bb\":2}")).contains("did you mean \"bb\"?");
    assertThat(failure("t.jsonl", "{\"a\":1,\"a\":2}")).contains("ambiguous", "t.jsonl:1");
  }

  @Test
  void placesACallersErrorAtItsValue() {
    try (var reader = open(input("t.jsonl", "\n{\"b\":\"1\",\"a\":7}"), Map.of(), "a", "b")) {
      reader.next();
      assertThat(reader.errorAt(0, "bad", null).place()).isEqualTo("t.jsonl:2:14");
      assertThat(reader.isLiteral(0)).isTrue();
      assertThat(reader.isLiteral(1)).isFalse();
    }
  }

  @Test
  void saysWhenTheFileIsAnArrayOrHasNoKeys() {
    assertThat(Samples.failure("t.json", "[\n{\"a\":1}\n]")).contains("an array", "jq -c");
    assertThat(Samples.failure("t.json", "{}")).contains("the file names no columns");
  }
}
