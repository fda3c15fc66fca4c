package dev.consort.broker.values;

import dev.consort.broker.message.Namespaces;
import java.util.HashMap;
import java.util.Map;

/** Writes namespace declarations. Scopes made alike are one object, and so serve as cheap keys. */
final class Declarations {
  private record Extension(Namespaces outer, String prefix, String uri) {}

  private final Map<Extension, Namespaces> scopes = new HashMap<>();

  /** Writes those of the wanted bindings that are not in scope, and returns the new scope. */
  Namespaces write(Map<String, String> wanted, Namespaces outer, StringBuilder out) {
    Namespaces scope = outer;
    for (Map.Entry<String, String> binding : wanted.entrySet()) {
      scope = write(binding.getKey(), binding.getValue(), scope, out);
    }
    return scope;
  }

  Namespaces write(String prefix, String uri, Namespaces outer, StringBuilder out) {
    if (outer.uriOf(prefix).equals(uri)) {
      return outer;
    }
    Markup.value(uri, out.append(prefix.isEmpty() ? " xmlns" : " xmlns:").append(prefix));
    return scopes.computeIfAbsent(
        new Extension(outer, prefix, uri), key -> outer.with(prefix, uri));
  }
}
