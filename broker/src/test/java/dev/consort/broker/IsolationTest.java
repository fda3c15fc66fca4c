package dev.consort.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.consort.broker.paths.Dtd;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Neither a message nor a subscription can reach a file or a server, here the test's own. */
class IsolationTest {
  private static final String SECRET = "swordfish";

  @TempDir Path folder;
  private final AtomicInteger requests = new AtomicInteger();
  private HttpServer server;
  private List<String> places;

  @BeforeEach
  void offerSecrets() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.incrementAndGet();
          exchange.sendResponseHeaders(404, -1);
        });
    server.start();
    Files.writeString(folder.resolve("s.xml"), "<s>" + SECRET + "</s>");
    Files.writeString(folder.resolve("s.json"), '"' + SECRET + '"');
    Files.writeString(folder.resolve("s.dtd"), "<!ATTLIST r a CDATA '" + SECRET + "'>");
    Files.writeString(
        folder.resolve("s.xqm"),
        "module namespace s = 'urn:s'; declare variable $s:v := '" + SECRET + "';");
    places =
        List.of(
            folder.toUri().toString(), "http://localhost:" + server.getAddress().getPort() + "/");
  }

  @AfterEach
  void nothingWasRequested() {
    server.stop(0);
    assertThat(requests).hasValue(0);
  }

  @Test
  void messagesFetchNothing() throws Exception {
    for (String place : places) {
      for (String doctype :
          List.of(
              "<!DOCTYPE r SYSTEM '%ss.dtd'>",
              "<!DOCTYPE r [<!ENTITY %% p SYSTEM '%ss.dtd'> %%p;]>")) {
        assertThat(Brokers.answer(Brokers.SHARED, "/", doctype.formatted(place) + "<r/>"))
            .isEqualTo("<r/>");
      }
      String entity = "<!DOCTYPE r [<!ENTITY e SYSTEM '" + place + "s.xml'>]><r>&e;</r>";
      assertThatThrownBy(() -> Brokers.parse(entity))
          .hasMessageContaining("\"e\" is never fetched");
    }
  }

  @Test
  void dtdIncludesOnlyLocalFiles() throws Exception {
    String dtd = "<!ELEMENT r ANY><!ENTITY %% p SYSTEM '%ss.dtd'> %%p;";
    Path file = Files.writeString(folder.resolve("r.dtd"), dtd.formatted(""));
    assertThat(Dtd.read(file)).isNotNull();
    Files.writeString(file, dtd.formatted(places.get(1)));
    assertThatThrownBy(() -> Dtd.read(file)).hasMessageContaining("never fetched");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "doc('@s.xml')",
        "doc-available('@s.xml')",
        "collection('@?select=s.xml')",
        "uri-collection('@')",
        "unparsed-text('@s.xml')",
        "unparsed-text-lines('@s.xml')",
        "unparsed-text-available('@s.xml')",
        "json-doc('@s.json')",
        "function-lookup(xs:QName('fn:doc'), 1)('@s.xml')",
        "parse-xml('<!DOCTYPE r [<!ENTITY e SYSTEM \"@s.xml\">]><r>&amp;e;</r>')",
        "parse-xml('<!DOCTYPE r SYSTEM \"@s.dtd\"><r/>')",
        "import module namespace s = 'urn:s' at '@s.xqm'; $s:v",
        "load-xquery-module('urn:s', map { 'location-hints': '@s.xqm' })?variables?*",
        "exists(transform#1)",
        "exists(function-lookup(xs:QName('fn:transform'), 1)(map { 'stylesheet-text': '<o xsl:version=\"3.0\" xmlns:xsl=\"http://www.w3.org/1999/XSL/Transform\"/>', 'source-node': . }))",
        "available-environment-variables()",
        "environment-variable('PATH')[.]",
        "(static-base-uri(), base-uri(/))[starts-with(., 'file')]"
      })
  void subscriptionsReadOnlyTheirMessage(String query) throws Exception {
    for (String place : places) {
      Broker broker = new Broker(BrokerOptions.DEFAULT);
      try {
        broker.subscribe("s", query.replace("@", place));
      } catch (SubscriptionException refused) {
        assertThat(refused.reason()).containsAnyOf("nothing but its message", "disabled");
      }
      Outcome outcome = broker.match(Brokers.parse("<r/>"));
      assertThat(outcome.deliveries()).isEmpty();
      assertThat(outcome.toString()).doesNotContain(SECRET);
    }
  }
}
