package dev.consort.formats;

import static dev.consort.formats.Samples.failure;
import static dev.consort.formats.Samples.input;
import static dev.consort.formats.Samples.open;
import static dev.consort.formats.Samples.read;
import static dev.consort.formats.Samples.select;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonReaderTest {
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
    assertThat(failure("t.json", "[{\"a\":1},\n 2]"))
        .contains("expected a JSON object", "t.json:2:2");
    assertThat(failure("t.jsonl", "{\"a\":1,}")).contains("to start field name", "t.jsonl:1:8");
    assertThat(failure("t.json", "// x\n[]")).contains("comment").doesNotContain("Feature");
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
  void saysWhenTheFileHasNoKeysOrHasItsRowsInside() {
    assertThat(failure("t.json", "{}")).contains("the file names no columns");
    assertThat(failure("t.json", "{\"data\":[{\"a\":1}]}")).contains("inside \"data\"", "`rows`");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[{'a':1.50,'b':[1e3,{'c':'é'}]},{'a':NaN,'b':-Infinity}]",
        "\ufeff[\r\n {\r\n  'a': 1.50,\r\n  'b': [\r\n 1e3,\r\n {'c': 'é'}]\r\n },{'a':NaN,'b':-Infinity},{}]",
        "{'a':1.50,'b':[1e3,{'c':'é'}]}{'a':NaN,\n'b':-Infinity}",
        "[[{'a':1.50,'b':[1e3,{'c':'é'}]}],[]] [{'a':NaN,'b':-Infinity}]"
      })
  void readsEveryLayoutAlike(String text) {
    for (String name : List.of("t.json", "standard input")) {
      assertThat(read(name, json(text)))
          .isEqualTo(json("[[1.50, [1e3,{'c':'é'}]], [NaN, -Infinity]]"));
    }
  }

  @Test
  void anArrayMayBeLongerThanARecordButNotCutShort() {
    String row = json("{'a':['" + "x".repeat(50_000) + "'],'b':1},");
    var reader = open(input("t.json", "[" + row.repeat(400) + "{}]"), Map.of(), "a");
    assertThat(Samples.rows(reader))
        .hasSize(400)
        .allMatch(cells -> cells.get(0).length() == 50_004);
    assertThat(failure("t.json", json("{'data':[") + row.repeat(400))).contains("limit", "`rows`");
    assertThat(failure("t.json", "[" + row)).contains("invalid JSON");
    assertThat(read("t.json", "[]")).isEqualTo("[]");
    assertThat(failure(input("t.json", json("[\n{'a':'é'}]").getBytes(ISO_8859_1))))
        .contains("not valid UTF-8", "t.json:2:");
  }

  @Test
  void findsRowsAtAPath() {
    assertThat(at("d.x.y", "{'n':[{'a':0}],'d':[{'x.y':[{'a':1}]},{},{'x':{'y':{'a':2}}}]}"))
        .isEqualTo("[[1], [2]]");
    assertThat(at("d.*", "{'d':{'k':{'a':1},'l':{'a':2}}}")).isEqualTo("[[1], [2]]");
    assertThat(at("d.x", "{'d':[]}")).isEqualTo("[]");
    for (String answer : List.of("{'error':'busy'}", "{'d':null,'error':[]}")) {
      assertThatThrownBy(() -> at("d", answer))
          .hasMessageContainingAll("no array or object at \"d\"", "the file has \"error\"");
    }
  }

  @Test
  void findsNestedFieldsByTheirPath() {
    String text =
        json("{'u':{'n':'kim','t':[{'k':1},2.0]}}\n{'u':null}\n{'u':{'n':'x'},'u.n':'flat'}");
    assertThat(select("t.jsonl", text, "@u.n", "@u.t[1]", "@u.t[0].k"))
        .isEqualTo("[[kim, 2.0, 1], [null, null, null], [flat, null, null]]");
    assertThat(select("t.json", text, "@u.t", "@u.t[0]"))
        .startsWith(json("[[[{'k':1},2.0], {'k':1}], "));
    assertThatThrownBy(() -> select("t.jsonl", text, "@u.m")).hasMessageContaining("\"u.n\"");
  }

  @Test
  void aColumnNeverTakesASiblingKey() {
    String beside = json("{'_id':0,'id':1}\n{'_id':2}\n");
    assertThat(select("t.jsonl", beside, "id")).isEqualTo("[[1], [null]]");
    assertThat(select("t.jsonl", json("{'ID':1}\n{'id':2}"), "@id")).isEqualTo("[[null], [2]]");
    assertThat(select("t.jsonl", json("{'_id':1}\n{'id':2}"), "id", "@_id"))
        .isEqualTo("[[null, 1], [2, null]]");
    for (String text :
        List.of("{'id':1}\n{'_id':2}", "{'ID':2}\n{'ID':0,'id':1}", "{'Id':1,'ID':2}")) {
      assertThatThrownBy(() -> select("t.jsonl", json(text), "id"))
          .hasMessageContaining("ambiguous");
    }
  }

  private static String at(String path, String text) {
    return select(input("t.json", json(text)), Map.of("rows", path), "a");
  }

  private static String json(String text) {
    return text.replace('\'', '"');
  }
}
