package dev.consort.broker.message;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The namespace bindings in scope, innermost first. The empty prefix is the default namespace, and
 * the empty URI undeclares it. Scopes share their tails, so a declaration costs one link.
 */
public final class Namespaces {
  public static final String XML = "http://www.w3.org/XML/1998/namespace";
  public static final Namespaces NONE = new Namespaces(null, "xml", XML);

  /** The most declarations that a message or a query may have in scope, as lookups walk them. */
  public static final int MOST = 2000;

  private final @Nullable Namespaces outer;
  private final String prefix;
  private final String uri;
  private final String defaultUri;
  private final int declarations;

  private Namespaces(@Nullable Namespaces outer, String prefix, String uri) {
    this.outer = outer;
    this.prefix = prefix;
    this.uri = uri;
    this.defaultUri = prefix.isEmpty() ? uri : outer == null ? "" : outer.defaultUri;
    this.declarations = outer == null ? 0 : outer.declarations + 1;
  }

  public Namespaces with(String newPrefix, String newUri) {
    return new Namespaces(this, newPrefix, newUri);
  }

  public boolean isPastLimit() {
    return declarations > MOST;
  }

  /** The URI bound to a prefix, or the empty string. */
  public String uriOf(String wanted) {
    if (wanted.isEmpty()) {
      return defaultUri;
    }
    for (Namespaces link = this; link != null; link = link.outer) {
      if (link.prefix.equals(wanted)) {
        return link.uri;
      }
    }
    return "";
  }

  /** What has been declared since an enclosing scope, sorted by prefix. */
  public Map<String, String> since(Namespaces enclosing) {
    Map<String, String> declared = new TreeMap<>();
    for (Namespaces link = this; link != null && link != enclosing; link = link.outer) {
      declared.putIfAbsent(link.prefix, link.uri);
    }
    return declared;
  }
}
