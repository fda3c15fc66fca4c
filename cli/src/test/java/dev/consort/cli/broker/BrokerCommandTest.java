package dev.consort.cli.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Main;
import dev.consort.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BrokerCommandTest {
  @TempDir Path folder;

  @BeforeEach
  void writeMessages() throws IOException {
    write("one.xml", "<m n='1'><t>é \"q\"</t></m>");
    write("two.xml", "<m n='2'/>");
    write("subs/text.xq", "\uFEFF(: saved on Windows :)\r\n/m/t\r\n");
    write("subs/big.xq", "/m/@n > 1");
    write("subs/notes.txt", "not a subscription");
  }

  @Test
  void printsDeliveriesByMessageThenSubscription() {
    assertThat(match("subs", "two.xml", "one.xml").succeeded())
        .isEqualTo(
            """
            {"message":"two.xml","subscription":"big","result":"true"}
            {"message":"one.xml","subscription":"text","result":"<t>é \\"q\\"</t>"}
            """);
    assertThat(match("subs/big.xq", "--ids", "one.xml", "two.xml").succeeded())
        .isEqualTo("{\"message\":\"two.xml\",\"subscription\":\"big\"}\n");
  }

  @Test
  void goesOnAfterBadMessagesAndBadSubscriptions() throws IOException {
    write("bad.xml", "<m>\n<t></m>");
    write(
        "subs.jsonl",
        """
        {"id": "typo", "query": "/m[@n = ]"}
        {"id": "fails", "query": "/m/t + 1"}
        {"id": "cut", "query": "/m
        {"id": 7, "query": "data(/m/@n)"}
        {"id": "7", "query": "/"}
        {"query": "/"}
        """);
    Run run = match("subs.jsonl", "--format", "csv", "one.xml", "bad.xml", "absent.xml", "two.xml");
    assertThat(run.out()).isEqualTo("message,subscription,result\none.xml,7,1\ntwo.xml,7,2\n");
    assertThat(run.failed())
        .containsSubsequence(
            "subscription \"typo\": expected an expression",
            "subs.jsonl:1",
            "at 1:9 of the query",
            "invalid JSON",
            "subs.jsonl:3",
            "the id \"7\" is taken by line 4",
            "this line has no `id`",
            "subscription \"fails\" failed",
            "FORG0001",
            "one.xml",
            "bad.xml:2",
            "cannot read absent.xml: no such file");
  }

  @Test
  void splitsAGzippedFileAndSkipsWhatIsTooLarge() throws IOException {
    try (var out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("feed.xml.gz")))) {
      out.write(
          ("<f><m n='5'/>\n<m>" + "x".repeat(99) + "</m><m n='0'/><m n='9'/></f>").getBytes(UTF_8));
    }
    Run run =
        match(
            "subs",
            "--split",
            "/f/m",
            "--max-size",
            "50",
            "--ids",
            "--format",
            "csv",
            "feed.xml.gz");
    assertThat(run.out()).isEqualTo("message,subscription\nfeed.xml.gz#1,big\nfeed.xml.gz#4,big\n");
    assertThat(run.failed()).contains("larger than the limit of 50", "feed.xml.gz:2");
  }

  @Test
  void routesToFilesInsideTheFolderWhateverTheId() throws IOException {
    write(
        "subs.jsonl",
        Stream.of("plain", "../up", ".", "é".repeat(200))
            .map(id -> "{\"id\": \"" + id + "\", \"query\": \"data(/m/@n)\"}\n")
            .collect(Collectors.joining()));
    assertThat(match("subs.jsonl", "--out", "out", "one.xml").succeeded()).isEmpty();
    match("subs.jsonl", "--out", "out", "two.xml").succeeded();
    assertThat(folder.resolve("out").toFile().list())
        .hasSize(4)
        .contains("plain.jsonl", "%2E.%2Fup.jsonl", "%2E.jsonl");
    assertThat(folder.resolve("out/plain.jsonl"))
        .hasContent(
            """
            {"message":"one.xml","subscription":"plain","result":"1"}
            {"message":"two.xml","subscription":"plain","result":"2"}
            """);
  }

  @Test
  void readsStandardInput() {
    Run run =
        Run.withInput("<m n='3'/>", folder, "broker", "match", "--subscriptions", "subs", "-");
    assertThat(run.succeeded()).contains("\"standard input\",\"subscription\":\"big\"");
  }

  @Test
  void aMessageThatBreaksTheDtdIsAnsweredAlike() throws IOException {
    write("flat.dtd", "<!ELEMENT s (p*)>\n<!ELEMENT p (f*)>");
    write("nested.xml", "<s><s><p><f/></p></s></s>");
    write("counts.xq", "for $s in //s return count($s/p//f)");
    assertThat(
            Run.in(folder, "broker", "explain", "--subscriptions", "counts.xq", "--dtd", "flat.dtd")
                .succeeded())
        .contains("as the DTD allows");
    assertThat(match("counts.xq", "--dtd", "flat.dtd", "nested.xml").succeeded())
        .contains("\"0 1\"");
    write("flat.dtd", "<!ELEMENT s (p*)>\n<!ELEMENT p (f*>");
    assertThat(match("counts.xq", "--dtd", "flat.dtd", "nested.xml").failed())
        .contains("flat.dtd:2");
    assertThat(match("counts.xq", "--dtd", "no.dtd", "nested.xml").failed())
        .contains("no such file");
  }

  @Test
  void refusesBadUsageAndMissingSubscriptions() throws IOException {
    assertThat(match("subs", "--split", "m", "one.xml").exit()).isEqualTo(Main.BAD_USAGE);
    assertThat(match("subs", "--threads", "0", "one.xml").exit()).isEqualTo(Main.BAD_USAGE);
    assertThat(match("nowhere", "one.xml").failed()).contains("cannot read nowhere");
    assertThat(match(".", "one.xml").failed()).contains("holds no subscriptions");
    write("range.xq", ". is .");
    assertThat(match("range.xq", "--no-saxon", "one.xml").failed())
        .contains("the operator \"is\"", "range.xq:1:3");
  }

  @Test
  void printsTextAndJsonResultsAsTheyAre() throws IOException {
    write("link.xml", "<a>?a=1&amp;b=2</a>");
    write("forms/text.xq", "declare option output:method 'text'; string(/a)");
    write("forms/json.xq", "declare option output:method 'json'; map { 'link': string(/a) }");
    assertThat(match("forms", "link.xml").succeeded().lines())
        .containsExactly(
            "{\"message\":\"link.xml\",\"subscription\":\"json\",\"result\":{\"link\":\"?a=1&b=2\"}}",
            "{\"message\":\"link.xml\",\"subscription\":\"text\",\"result\":\"?a=1&b=2\"}");
  }

  @Test
  void longIdsAreToldApart() throws IOException {
    String start = "x".repeat(150);
    write("long/" + start + "-north.xq", "/* + 1");
    write("long/" + start + "-south.xq", "(");
    write("word.xml", "<a>word</a>");
    assertThat(match("long", "word.xml").failed())
        .contains("subscription \"" + start + "-north\"", "subscription \"" + start + "-south\"");
  }

  @Test
  void saysWhatIsWrongWithAWholeFile() throws IOException {
    write("empty", "");
    write("list.csv", "id,query\n" + "a,/m\n".repeat(500));
    assertThat(match("subs", "empty").failed()).contains("no XML element");
    assertThat(match("empty", "one.xml").failed()).contains("is empty", "write each line as");
    assertThat(match("list.csv", "one.xml").failed())
        .contains("not JSON Lines", "write each line as")
        .doesNotContain("list.csv:11");
    write("subs/big.XQ", "/m");
    assertThat(match("subs", "one.xml").failed()).contains("the id \"big\" is taken by subs/big.");
  }

  private Run match(String subscriptions, String... arguments) {
    return Run.in(
        folder,
        Stream.concat(
                Stream.of("broker", "match", "--subscriptions", subscriptions),
                Stream.of(arguments))
            .toArray(String[]::new));
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }
}
