package dev.consort.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An {@code http(s)} URL to read. No message of this class holds its credentials or its query. */
public final class Download {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(30);
  private static final Duration SILENCE_TIMEOUT = Duration.ofMinutes(10);
  private static final int MAX_REDIRECTS = 10;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

  /** What a server said about a file's version, by which it can tell later that it is unchanged. */
  public record Validators(@Nullable String entityTag, @Nullable String lastModified) {
    public static final Validators NONE = new Validators(null, null);
  }

  /** A body that is still arriving, which the caller closes. */
  public record Response(InputStream body, Validators validators) {}

  private final String name;
  private final URI uri;

  public Download(String url) {
    name = withoutSecrets(url);
    try {
      uri = new URI(url.replace(" ", "%20")).parseServerAuthority();
    } catch (URISyntaxException invalid) {
      throw new FormatException("not a valid URL: " + invalid.getReason(), name, null);
    }
  }

  public static boolean isUrl(String location) {
    return location.regionMatches(true, 0, "http://", 0, 7)
        || location.regionMatches(true, 0, "https://", 0, 8);
  }

  /** A URL without its user, password and query, any of which may be a secret. */
  public static String withoutSecrets(String url) {
    return url.replaceFirst("://([^/]*|[^/]*:[^/]*[^/0-9][^/]*/[^@]*)@", "://")
        .replaceFirst("(?s)[?#].*", "");
  }

  public String name() {
    return name;
  }

  InputStream open() throws IOException {
    return openIfChanged(Validators.NONE).orElseThrow().body();
  }

  /** Starts the download, unless the server says that the version described is still current. */
  public Optional<Response> openIfChanged(Validators known) throws IOException {
    URI target = uri;
    for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      HttpURLConnection connection = request(target, known);
      int status = connection.getResponseCode();
      if (status == HttpURLConnection.HTTP_OK) {
        return Optional.of(new Response(new Body(connection), validators(connection)));
      }
      String location = connection.getHeaderField("Location");
      connection.disconnect();
      if (status == HttpURLConnection.HTTP_NOT_MODIFIED && !known.equals(Validators.NONE)) {
        return Optional.empty();
      }
      if (!REDIRECTS.contains(status) || location == null) {
        throw new IOException("the server answered with status " + status);
      }
      target = redirect(target, location);
    }
    throw new IOException("more than " + MAX_REDIRECTS + " redirects");
  }

  private HttpURLConnection request(URI target, Validators known) throws IOException {
    var connection = (HttpURLConnection) target.toURL().openConnection();
    connection.setInstanceFollowRedirects(false);
    connection.setConnectTimeout((int) CONNECT_TIMEOUT.toMillis());
    connection.setReadTimeout((int) SILENCE_TIMEOUT.toMillis());
    connection.setRequestProperty("Accept", "*/*");
    connection.setRequestProperty("User-Agent", "consort");
    if (uri.getUserInfo() != null && sameOrigin(uri, target)) {
      String user = uri.getUserInfo() + (uri.getUserInfo().contains(":") ? "" : ":");
      connection.setRequestProperty(
          "Authorization", "Basic " + Base64.getEncoder().encodeToString(user.getBytes(UTF_8)));
    }
    if (known.entityTag() != null) {
      connection.setRequestProperty("If-None-Match", known.entityTag());
    } else if (known.lastModified() != null) {
      connection.setRequestProperty("If-Modified-Since", known.lastModified());
    }
    return connection;
  }

  private static Validators validators(HttpURLConnection connection) {
    // A file dated in the very second of the answer may change again and keep that date.
    boolean settled = connection.getLastModified() < connection.getDate();
    return new Validators(
        connection.getHeaderField("ETag"),
        settled ? connection.getHeaderField("Last-Modified") : null);
  }

  private static URI redirect(URI from, String location) throws IOException {
    URI target;
    try {
      target = from.resolve(new URI(location.replace(" ", "%20")));
    } catch (URISyntaxException invalid) {
      throw new IOException("the server redirects to an invalid URL");
    }
    if (!"https".equalsIgnoreCase(target.getScheme())
        && !from.getScheme().equalsIgnoreCase(target.getScheme())) {
      throw new IOException("refused a redirect to " + withoutSecrets(target.toString()));
    }
    return target;
  }

  private static boolean sameOrigin(URI first, URI second) {
    return first.getScheme().equalsIgnoreCase(second.getScheme())
        && Objects.equals(first.getHost(), second.getHost())
        && first.getPort() == second.getPort();
  }

  /** Checks the announced length, which the JDK does not. */
  private static final class Body extends BlockStream {
    private final long expected;
    private long received;

    Body(HttpURLConnection connection) throws IOException {
      super(connection.getInputStream());
      expected = connection.getContentLengthLong();
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      int count;
      try {
        count = in.read(target, offset, length);
      } catch (IOException failure) {
        throw new IOException(brokeOff() + " (" + failure.getMessage() + ")", failure);
      }
      if (count < 0 && received < expected) {
        throw new IOException(brokeOff());
      }
      received += Math.max(count, 0);
      return count;
    }

    private String brokeOff() {
      return "the download broke off after "
          + received
          + (expected < 0 ? "" : " of " + expected)
          + " bytes";
    }
  }
}
