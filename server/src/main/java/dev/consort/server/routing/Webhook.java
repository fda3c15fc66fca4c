package dev.consort.server.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.util.Base64;
import java.util.List;

/** Where results go. The URL after its port may be a secret, so no message or answer holds it. */
final class Webhook {
  private static final int LONGEST = 4096;
  private static final int LAST_PORT = 65535;

  private final URI url;
  private final WebhookHeaders headers;
  private final WhenFull whenFull;

  /** What a full queue does about results that the webhook has not taken. */
  enum WhenFull {
    REFUSE,
    DROP
  }

  private Webhook(URI url, WebhookHeaders headers, WhenFull whenFull) {
    this.url = url;
    this.headers = headers;
    this.whenFull = whenFull;
  }

  static Webhook parse(String text, WebhookHeaders headers, WhenFull whenFull) {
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
    if (url.getUserInfo() != null
        && headers.names().stream().anyMatch("Authorization"::equalsIgnoreCase)) {
      throw invalid("has a user, so there cannot be an `Authorization` header too");
    }
    return new Webhook(url, headers, whenFull);
  }

  WebhookHeaders headers() {
    return headers;
  }

  WhenFull whenFull() {
    return whenFull;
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

  /** The request for one attempt, with any {@code user:password@} as basic authentication. */
  HttpRequest request(QueuedResult result) {
    byte[] body = result.json().getBytes(UTF_8);
    HttpRequest.Builder request =
        HttpRequest.newBuilder(url)
            .header("Content-Type", "application/json")
            .header("User-Agent", "Consort")
            .POST(HttpRequest.BodyPublishers.ofByteArray(body));
    headers.addTo(request, result.webhookId(), body);
    String user = url.getUserInfo();
    if (user != null) {
      byte[] credentials = (user.contains(":") ? user : user + ":").getBytes(UTF_8);
      request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
    }
    return request.build();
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
