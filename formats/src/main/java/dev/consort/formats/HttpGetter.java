package dev.consort.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.formats.Download.Validators;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Objects;
import java.util.UUID;
import org.apache.hc.client5.http.ClientProtocolException;
import org.apache.hc.client5.http.classic.ExecChain;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.entity.DeflateInputStream;
import org.apache.hc.client5.http.entity.InputStreamFactory;
import org.apache.hc.client5.http.impl.ChainElement;
import org.apache.hc.client5.http.impl.DefaultHttpRequestRetryStrategy;
import org.apache.hc.client5.http.impl.DefaultRedirectStrategy;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.utils.DateUtils;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.ProtocolException;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/** One GET through Apache's client, which follows redirects, waits when told to, and decodes. */
final class HttpGetter {
  private static final Timeout CONNECT_TIMEOUT = Timeout.ofSeconds(30);
  private static final Timeout SILENCE_TIMEOUT = Timeout.ofMinutes(10);
  private static final TimeValue LONGEST_WAIT = TimeValue.ofMinutes(1);
  private static final int MAX_RETRIES = 3;
  private static final int MAX_REDIRECTS = 10;

  private final URI uri;
  private final Validators known;
  private final CloseableHttpClient client;
  private @Nullable ClassicHttpResponse response;
  private @Nullable HttpHost origin;
  private boolean isSecure;
  private String target = "";

  HttpGetter(URI uri, Validators known, ProxySettings proxies) {
    this.uri = uri;
    this.known = known;
    var decoders = new LinkedHashMap<String, InputStreamFactory>();
    decoders.put("gzip", Input::unzip);
    decoders.put("x-gzip", Input::unzip);
    decoders.put("deflate", DeflateInputStream::new);
    client =
        HttpClients.custom()
            .setConnectionManager(
                PoolingHttpClientConnectionManagerBuilder.create()
                    .useSystemProperties()
                    .setDefaultConnectionConfig(
                        ConnectionConfig.custom()
                            .setConnectTimeout(CONNECT_TIMEOUT)
                            .setSocketTimeout(SILENCE_TIMEOUT)
                            .build())
                    .build())
            .setDefaultRequestConfig(
                RequestConfig.custom()
                    .setMaxRedirects(MAX_REDIRECTS)
                    .setCircularRedirectsAllowed(true)
                    .setProtocolUpgradeEnabled(false)
                    .build())
            .setRoutePlanner(proxies)
            .setDefaultCredentialsProvider(proxies.credentials())
            .setRedirectStrategy(new Redirects())
            .setRetryStrategy(new Retries())
            .setContentDecoderRegistry(decoders)
            .setUserAgent("consort")
            .addExecInterceptorBefore(ChainElement.PROTOCOL.name(), "address", this::address)
            .build();
  }

  /** Says whether a body follows, which it does unless the known version is still current. */
  boolean send() throws IOException {
    boolean hasBody = false;
    try {
      var request = new HttpGet(uri.toString().replaceFirst("://[^/]*@", "://"));
      request.setHeader("Accept", "*/*");
      // Some servers never recognise the ETag that they gave to a compressed answer.
      request.setHeader("Accept-Encoding", "identity");
      response = client.executeOpen(null, request, null);
      int status = response.getCode();
      hasBody = status == HttpStatus.SC_OK;
      if (hasBody || (status == HttpStatus.SC_NOT_MODIFIED && target.equals(known.target()))) {
        return hasBody;
      }
      String wait = header("Retry-After");
      throw new IOException(
          "the server answered with status "
              + status
              + (wait == null ? "" : ", and Retry-After: " + wait));
    } catch (ClientProtocolException refused) {
      // The client's own words may hold a URL's query.
      throw new IOException(Download.withoutSecrets(String.valueOf(refused.getMessage())));
    } finally {
      if (!hasBody) {
        close();
      }
    }
  }

  HttpEntity entity() {
    return Objects.requireNonNull(response).getEntity();
  }

  Validators validators() {
    Instant modified = DateUtils.parseStandardDate(response, "Last-Modified");
    Instant now = DateUtils.parseStandardDate(response, "Date");
    // A file dated in the very second of the answer may change again and keep that date.
    boolean settled = modified != null && now != null && modified.isBefore(now);
    return new Validators(target, header("ETag"), settled ? header("Last-Modified") : null);
  }

  void close() {
    client.close(CloseMode.IMMEDIATE);
  }

  private @Nullable String header(String name) {
    var header = Objects.requireNonNull(response).getFirstHeader(name);
    return header == null ? null : header.getValue();
  }

  /** Gives each request of a chain of redirects only the headers that are meant for its URL. */
  private ClassicHttpResponse address(
      ClassicHttpRequest request, ExecChain.Scope scope, ExecChain chain)
      throws IOException, HttpException {
    HttpHost host = scope.route.getTargetHost();
    if (!Download.isUrl(host.toURI()) || (isSecure && !scope.route.isSecure())) {
      throw new IOException("refused a redirect to " + host);
    }
    isSecure = scope.route.isSecure();
    origin = origin == null ? host : origin;
    if (uri.getUserInfo() != null && host.equals(origin)) {
      String user = uri.getUserInfo() + (uri.getUserInfo().contains(":") ? "" : ":");
      request.setHeader(
          "Authorization", "Basic " + Base64.getEncoder().encodeToString(user.getBytes(UTF_8)));
    }
    String url = uri.getRawUserInfo() + "@" + host + request.getPath();
    target = UUID.nameUUIDFromBytes(url.getBytes(UTF_8)).toString();
    if (target.equals(known.target()) && known.entityTag() != null) {
      request.setHeader("If-None-Match", known.entityTag());
    } else if (target.equals(known.target()) && known.lastModified() != null) {
      request.setHeader("If-Modified-Since", known.lastModified());
    }
    return chain.proceed(request, scope);
  }

  /** The client would respell a location, which breaks a signature in it. */
  private static final class Redirects extends DefaultRedirectStrategy {
    @Override
    public URI getLocationURI(HttpRequest request, HttpResponse response, HttpContext context)
        throws HttpException {
      String location = response.getFirstHeader("Location").getValue().replace(" ", "%20");
      // The JDK resolves a bare query against the folder, not the file.
      String file = location.startsWith("?") ? request.getPath().replaceFirst("\\?.*", "") : "";
      try {
        return new URI(request.getScheme() + "://" + request.getAuthority() + request.getPath())
            .resolve(new URI(file + location));
      } catch (URISyntaxException invalid) {
        throw new ProtocolException("the server redirects to an invalid URL");
      }
    }
  }

  /** Asks again only where the server names a wait, and a short one. */
  private static final class Retries extends DefaultHttpRequestRetryStrategy {
    Retries() {
      super(MAX_RETRIES, TimeValue.ofSeconds(1));
    }

    @Override
    public boolean retryRequest(
        HttpRequest request, IOException failure, int count, HttpContext in) {
      return false;
    }

    @Override
    public boolean retryRequest(HttpResponse response, int count, HttpContext context) {
      return response.containsHeader("Retry-After")
          && super.retryRequest(response, count, context)
          && getRetryInterval(response, count, context).compareTo(LONGEST_WAIT) <= 0;
    }
  }
}
