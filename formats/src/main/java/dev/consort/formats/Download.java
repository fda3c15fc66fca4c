package dev.consort.formats;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.hc.core5.http.ContentType;
import org.jspecify.annotations.Nullable;

/** An {@code http(s)} URL to read. No message of this class holds its credentials or its query. */
public final class Download {
  /**
   * What a server said about a file's version, by which it can tell later that it is unchanged.
   *
   * @param target a fingerprint of the URL that answered, after any redirects. No other is asked.
   */
  public record Validators(
      String target, @Nullable String entityTag, @Nullable String lastModified) {
    public static final Validators NONE = new Validators("", null, null);
  }

  private final String name;
  private final URI uri;
  private final Map<String, String> environment;
  private volatile @Nullable HttpGetter latest;

  public Download(String url) {
    this(url, System.getenv());
  }

  Download(String url, Map<String, String> environment) {
    this.environment = environment;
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
    return openIfChanged(Validators.NONE).orElseThrow();
  }

  /** Starts the download, unless the server says that the version described is still current. */
  public Optional<Body> openIfChanged(Validators known) throws IOException {
    var request = new HttpGetter(uri, known, new ProxySettings(environment));
    latest = request;
    if (request.send()) {
      return Optional.of(new Body(request));
    }
    if (known.entityTag() != null || request.validators().equals(known)) {
      return Optional.empty();
    }
    // "Not modified since" is also true of an older file that was put back, so compare the dates.
    Body body = openIfChanged(Validators.NONE).orElseThrow();
    if (body.validators().equals(known)) {
      body.close();
      return Optional.empty();
    }
    return Optional.of(body);
  }

  /** Makes the download that another thread is waiting for fail. */
  public void abort() {
    HttpGetter request = latest;
    if (request != null) {
      request.close();
    }
  }

  /** A file that is still arriving, which the caller closes. */
  public static final class Body extends ProxyInputStream {
    private final HttpGetter request;
    private long received;

    private Body(HttpGetter request) throws IOException {
      super(request.entity().getContent());
      this.request = request;
    }

    public Validators validators() {
      return request.validators();
    }

    /** The {@code charset} of its content type, if that names an encoding. */
    public Optional<Charset> encoding() {
      return Optional.ofNullable(ContentType.parseLenient(request.entity().getContentType()))
          .map(ContentType::getCharset);
    }

    @Override
    protected void afterRead(int count) {
      received += Math.max(count, 0);
    }

    @Override
    protected void handleIOException(IOException failure) throws IOException {
      long expected = request.entity().getContentLength();
      throw new IOException(
          "the download broke off after %d%s bytes (%s)"
              .formatted(received, expected < 0 ? "" : " of " + expected, failure.getMessage()),
          failure);
    }

    /** Hangs up, where closing the stream would first read the rest. */
    @Override
    public void close() {
      request.close();
    }
  }
}
