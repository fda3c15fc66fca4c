package dev.consort.broker.syntax;

import dev.consort.broker.message.Namespaces;
import dev.consort.broker.message.NodeKind;
import dev.consort.broker.message.NodeName;
import dev.consort.broker.paths.NodeTest;
import dev.consort.broker.values.Builtin;
import dev.consort.broker.values.OutputMethod;
import org.jspecify.annotations.Nullable;

/** Resolves the names in a query against the namespaces in scope. */
record NameResolver(Namespaces scope, boolean loose) {
  private static final String FUNCTIONS = "http://www.w3.org/2005/xpath-functions";
  private static final String SCHEMA = "http://www.w3.org/2001/XMLSchema";
  private static final Namespaces PREDECLARED =
      Namespaces.NONE.with("fn", FUNCTIONS).with("xs", SCHEMA);

  static final NameResolver STANDARD =
      new NameResolver(
          PREDECLARED.with("xsi", SCHEMA + "-instance").with("output", OutputMethod.NAMESPACE),
          false);
  static final NameResolver LOOSE = new NameResolver(PREDECLARED, true);

  NameResolver declare(String prefix, String uri, Scanner in) {
    if (prefix.equals("xml") || prefix.equals("xmlns") || uri.equals(Namespaces.XML)) {
      throw in.unsupported("a declaration of a reserved prefix or namespace");
    }
    if (uri.chars().anyMatch(Scanner::isSpace)) {
      throw in.unsupported("a namespace with a space in it");
    }
    if (uri.isEmpty() && !prefix.isEmpty()) {
      throw in.unsupported("undeclaring a prefix");
    }
    if (scope.isPastLimit()) {
      throw in.unsupported("more than " + Namespaces.MOST + " namespaces in scope");
    }
    return new NameResolver(scope.with(prefix, uri), loose);
  }

  NodeName resolve(String written, NodeKind kind, Scanner in) {
    int colon = written.indexOf(':');
    if (colon < 0) {
      return new NodeName("", kind == NodeKind.ELEMENT ? scope.uriOf("") : "", written);
    }
    String prefix = written.substring(0, colon);
    return new NodeName(prefix, uriOf(prefix, in), written.substring(colon + 1));
  }

  /** The test for a name as written; a null local name is a wildcard. */
  NodeTest test(NodeKind kind, String prefix, @Nullable String local, Scanner in) {
    if (loose) {
      return new NodeTest(kind, null, prefix.isEmpty() ? null : prefix, local);
    }
    String unprefixed = kind == NodeKind.ELEMENT ? scope.uriOf("") : "";
    return new NodeTest(kind, prefix.isEmpty() ? unprefixed : uriOf(prefix, in), null, local);
  }

  @Nullable Builtin function(String written, int arguments) {
    int colon = written.indexOf(':');
    String namespace = colon < 0 ? FUNCTIONS : scope.uriOf(written.substring(0, colon));
    String local = written.substring(colon + 1);
    return switch (namespace) {
      case FUNCTIONS -> Builtin.find(local, arguments);
      case SCHEMA -> Builtin.find("xs:" + local, arguments);
      default -> null;
    };
  }

  private String uriOf(String prefix, Scanner in) {
    String uri = scope.uriOf(prefix);
    if (uri.isEmpty()) {
      throw in.error("the prefix \"" + prefix + "\" is not declared");
    }
    return uri;
  }
}
