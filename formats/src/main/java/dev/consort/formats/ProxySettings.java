package dev.consort.formats;

import java.net.ProxySelector;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hc.client5.http.auth.AuthScope;
import org.apache.hc.client5.http.auth.CredentialsProvider;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.impl.auth.BasicCredentialsProvider;
import org.apache.hc.client5.http.impl.routing.SystemDefaultRoutePlanner;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/** The proxy that {@code HTTPS_PROXY} and its kin name for a host, or else Java's own setting. */
final class ProxySettings extends SystemDefaultRoutePlanner {
  private final Map<String, String> environment;
  private final BasicCredentialsProvider credentials = new BasicCredentialsProvider();

  ProxySettings(Map<String, String> environment) {
    super(ProxySelector.getDefault());
    this.environment = environment;
  }

  /** The user and password of each proxy that has been chosen. */
  CredentialsProvider credentials() {
    return credentials;
  }

  @Override
  protected @Nullable HttpHost determineProxy(HttpHost target, HttpContext context)
      throws HttpException {
    String variable = firstSet(target.getSchemeName() + "_proxy", "all_proxy").orElse(null);
    if (variable == null) {
      return super.determineProxy(target, context);
    }
    if (isExempt(target)) {
      return null;
    }
    URI url = url(variable);
    var proxy =
        new HttpHost(url.getScheme(), url.getHost(), url.getPort() < 0 ? 80 : url.getPort());
    if (url.getUserInfo() != null) {
      String[] login = url.getUserInfo().split(":", 2);
      char[] password = login.length == 2 ? login[1].toCharArray() : new char[0];
      credentials.setCredentials(
          new AuthScope(proxy), new UsernamePasswordCredentials(login[0], password));
    }
    return proxy;
  }

  private URI url(String variable) throws HttpException {
    String value = environment.getOrDefault(variable, "").strip();
    String problem = variable + " must be a URL such as http://proxy:3128";
    try {
      URI url = new URI(value.contains("://") ? value : "http://" + value).parseServerAuthority();
      if (!"http".equalsIgnoreCase(url.getScheme()) || url.getHost() == null) {
        throw new HttpException(problem + "; a " + url.getScheme() + " proxy is not supported");
      }
      return url;
    } catch (URISyntaxException invalid) {
      throw new HttpException(problem);
    }
  }

  private boolean isExempt(HttpHost target) {
    String host = "." + target.getHostName().toLowerCase(Locale.ROOT).replaceAll("[\\[\\]]", "");
    String list = firstSet("no_proxy").map(environment::get).orElse("").toLowerCase(Locale.ROOT);
    return Arrays.stream(list.strip().split("[,\\s]+"))
        .map(entry -> "." + entry.replaceAll("^\\*?\\.|[\\[\\]]", ""))
        .anyMatch(
            end ->
                end.equals(".*")
                    || host.endsWith(end)
                    || (host + ":" + target.getPort()).endsWith(end));
  }

  private Optional<String> firstSet(String... variables) {
    return Arrays.stream(variables)
        .flatMap(name -> Stream.of(name, name.toUpperCase(Locale.ROOT)))
        .filter(name -> !environment.getOrDefault(name, "").isBlank())
        .findFirst();
  }
}
