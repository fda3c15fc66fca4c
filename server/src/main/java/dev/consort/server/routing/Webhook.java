package dev.consort.server.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.util.Base64;
import java.util.List;

/** A webhook's URL. Any part after its port may be a secret, so no message or answer holds one. */
final class Webhook {
  private static final int LONGEST = 4096;
  private static final int LAST_PORT = 65535;

  private final URI url;

  private Webhook(URI url) {
    this.url = url;
  }

  static Webhook parse(String text) {
    if (text.length() > LONGEST) {
      throw invalid("is longer than the limit of " + LONGEST + " characters");
    }
    URI url;
    try {
      url = new URI(text.strip());
    } catch (URISyntaxException malformed) {
      throw invalid("is malformed at character " + (malformed.getIndex() + 1));
    }
    if (!"http".equalsIgnoreCase(url.getScheme()) && !"https".equalsIgnoreCase(url.getScheme())) {
      throw invalid("must start with http:// or https://");
    }
    if (url.getHost() == null || url.getPort() == 0 || url.getPort() > LAST_PORT) {
      throw invalid("has no valid host and port");
    }
    return new Webhook(url);
  }

  /** Whether the list has this host, alone or with this port. Names are compared as written. */
  boolean isListedIn(List<String> hosts) {
    return hosts.stream()
        .anyMatch(host -> host.equalsIgnoreCase(url.getHost()) || host.equalsIgnoreCase(address()));
  }

  Problem unlisted() {
    return Problem.of(Category.SETTINGS, "consort.toml does not allow webhooks to " + address())
        .withHelp("add \"" + address() + "\" to its `webhook_hosts`, and restart the server");
  }

  /** A request to the URL, with any {@code user:password@} as basic authentication. */
  HttpRequest.Builder request() {
    HttpRequest.Builder request = HttpRequest.newBuilder(url);
    String user = url.getUserInfo();
    if (user != null) {
      byte[] credentials = (user.contains(":") ? user : user + ":").getBytes(UTF_8);
      request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
    }
    return request;
  }

  /** The whole URL, for the store alone. */
  String withSecrets() {
    return url.toString();
  }

  @Override
  public String toString() {
    return url.getScheme() + "://" + address();
  }

  private String address() {
    int standardPort = url.getScheme().equalsIgnoreCase("https") ? 443 : 80;
    return url.getHost() + ":" + (url.getPort() < 0 ? standardPort : url.getPort());
  }

  private static RuntimeException invalid(String fault) {
    return Problem.of(Category.INPUT, "the webhook's URL " + fault).exception();
  }
}
