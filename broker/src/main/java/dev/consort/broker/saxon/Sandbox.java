package dev.consort.broker.saxon;

import java.io.Writer;
import java.util.List;
import java.util.Set;
import net.sf.saxon.Configuration;
import net.sf.saxon.lib.EnvironmentVariableResolver;
import net.sf.saxon.lib.Feature;
import net.sf.saxon.lib.StandardLogger;
import net.sf.saxon.om.NamespaceUri;
import net.sf.saxon.s9api.Processor;
import net.sf.saxon.trans.XPathException;
import org.jspecify.annotations.Nullable;

/** A Saxon processor through which a query can read its message and nothing else. */
final class Sandbox {
  /** These bring a parser or a configuration of their own, to which no resolver applies. */
  private static final List<String> DISABLED_FUNCTIONS = List.of("transform", "load-xquery-module");

  private Sandbox() {}

  static Processor processor() {
    Configuration configuration = new Configuration();
    configuration.setConfigurationProperty(Feature.ALLOWED_PROTOCOLS, "");
    configuration.setBooleanProperty(Feature.ALLOW_EXTERNAL_FUNCTIONS, false);
    configuration.setResourceResolver(
        request -> {
          throw refusal(request.uri);
        });
    configuration.setUnparsedTextURIResolver(
        (uri, encoding, config, fallback) -> {
          throw refusal(uri);
        });
    configuration.setCollectionFinder(
        (context, uri) -> {
          throw refusal(uri);
        });
    configuration.setModuleURIResolver(
        (module, base, locations) -> {
          throw refusal(module);
        });
    configuration.setConfigurationProperty(
        Feature.ENVIRONMENT_VARIABLE_RESOLVER, new NoEnvironment());
    configuration.setParseOptions(
        configuration
            .getParseOptions()
            .withParserFeature("http://apache.org/xml/features/disallow-doctype-decl", true));
    DISABLED_FUNCTIONS.forEach(name -> configuration.disableFunction(NamespaceUri.FN.qName(name)));
    configuration.setLogger(StandardLogger.makeLogger(Writer.nullWriter()));
    return new Processor(configuration);
  }

  private static XPathException refusal(@Nullable Object uri) {
    return new XPathException(
        "a subscription can read nothing but its message, and this one asks for " + uri,
        "FODC0002");
  }

  private static final class NoEnvironment implements EnvironmentVariableResolver {
    @Override
    public Set<String> getAvailableEnvironmentVariables() {
      return Set.of();
    }

    @Override
    public @Nullable String getEnvironmentVariable(String name) {
      return null;
    }
  }
}
