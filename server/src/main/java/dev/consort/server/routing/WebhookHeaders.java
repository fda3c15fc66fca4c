package dev.consort.server.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.server.http.Refusal;
import java.net.http.HttpRequest;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Base64;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * The headers of a webhook's requests: its subscriber's own, and those of the Standard Webhooks
 * convention. Their values and the key are secrets, so no message or answer holds one.
 */
final class WebhookHeaders {
  static final WebhookHeaders NONE = new WebhookHeaders(Map.of(), null);

  private static final int LONGEST = 8192;
  private static final String KEY_PREFIX = "whsec_";
  private static final int SHORTEST_KEY = 24;
  private static final int LONGEST_KEY = 64;
  private static final String HMAC = "HmacSHA256";
  private static final Set<String> RESERVED =
      Set.of(
          "connection",
          "content-length",
          "expect",
          "host",
          "transfer-encoding",
          "upgrade",
          "webhook-id",
          "webhook-signature",
          "webhook-timestamp");

  private final Map<String, String> own;
  private final @Nullable String secret;

  /** For those that {@link #checked} has passed before. */
  WebhookHeaders(Map<String, String> own, @Nullable String secret) {
    this.own = own;
    this.secret = secret;
  }

  static WebhookHeaders checked(Map<String, String> own, @Nullable String secret) {
    Set<String> names = new HashSet<>();
    long length = 0;
    for (Map.Entry<String, String> header : own.entrySet()) {
      String name = header.getKey();
      length += name.length() + header.getValue().length();
      require(length <= LONGEST, "the headers are longer than " + LONGEST + " characters");
      // A faulty name is not shown, since it may be a whole header with its value.
      require(
          name.matches("[\\w!#$%&'*+.^`|~-]+"),
          "the name of header " + (names.size() + 1) + " may hold only letters, digits and `-`");
      String folded = name.toLowerCase(Locale.ROOT);
      require(!RESERVED.contains(folded), "the header `" + name + "` is the server's to set");
      require(names.add(folded), "the header `" + name + "` is given twice");
      require(
          header.getValue().matches("[\t -~]*"),
          "the value of the header `" + name + "` must be one line of ASCII");
    }
    require(
        secret == null || isKey(secret),
        "`secret` must be `%s` and then %d to %d bytes in base64"
            .formatted(KEY_PREFIX, SHORTEST_KEY, LONGEST_KEY));
    return new WebhookHeaders(own, secret);
  }

  void addTo(HttpRequest.Builder request, String id, byte[] body) {
    own.forEach(request::setHeader);
    String timestamp = Long.toString(Instant.now().getEpochSecond());
    request.header("webhook-id", id).header("webhook-timestamp", timestamp);
    if (secret != null) {
      request.header("webhook-signature", signature(secret, id, timestamp, body));
    }
  }

  Set<String> names() {
    return own.keySet();
  }

  /** For the store alone. */
  Map<String, String> withValues() {
    return own;
  }

  /** For the store alone. */
  @Nullable String secret() {
    return secret;
  }

  static String signature(String secret, String id, String timestamp, byte[] body) {
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(new SecretKeySpec(key(secret), HMAC));
      mac.update((id + "." + timestamp + ".").getBytes(UTF_8));
      return "v1," + Base64.getEncoder().encodeToString(mac.doFinal(body));
    } catch (GeneralSecurityException impossible) {
      throw new IllegalStateException("every Java platform has " + HMAC, impossible);
    }
  }

  private static boolean isKey(String secret) {
    try {
      int length = secret.startsWith(KEY_PREFIX) ? key(secret).length : 0;
      return length >= SHORTEST_KEY && length <= LONGEST_KEY;
    } catch (IllegalArgumentException notBase64) {
      return false;
    }
  }

  private static byte[] key(String secret) {
    return Base64.getDecoder().decode(secret.substring(KEY_PREFIX.length()));
  }

  private static void require(boolean holds, String fault) {
    if (!holds) {
      throw Refusal.badRequest(fault);
    }
  }
}
