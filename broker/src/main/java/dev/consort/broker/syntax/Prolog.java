package dev.consort.broker.syntax;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Parses the declarations that may come before a query's body. */
final class Prolog {
  private Prolog() {}

  static NameResolver parse(Scanner in, NameResolver predeclared) {
    if (in.seesTokens("xquery", "version")) {
      skip(in, "xquery", "version");
      String version = in.string();
      if (!List.of("1.0", "3.0", "3.1").contains(version)) {
        throw in.unsupported("XQuery version " + version);
      }
      if (in.acceptToken("encoding")) {
        in.string();
      }
      in.expect(";");
    }
    NameResolver names = predeclared;
    Set<String> declared = new HashSet<>();
    while (true) {
      String prefix;
      if (in.seesTokens("declare", "namespace")) {
        skip(in, "declare", "namespace");
        prefix = in.qualifiedName();
        in.expect("=");
      } else if (in.seesTokens("declare", "default", "element", "namespace")) {
        skip(in, "declare", "default", "element", "namespace");
        prefix = "";
      } else {
        break;
      }
      if (!declared.add(prefix) || prefix.contains(":")) {
        throw in.error("the prefix \"" + prefix + "\" cannot be declared here");
      }
      names = names.declare(prefix, in.string(), in);
      in.expect(";");
    }
    String[] message = {"declare", "variable", "$", ParsedQuery.MESSAGE_VARIABLE, "external", ";"};
    if (in.seesTokens(message)) {
      skip(in, message);
    }
    refuseOtherDeclarations(in);
    return names;
  }

  private static void refuseOtherDeclarations(Scanner in) {
    int start = in.position;
    for (String keyword : List.of("declare", "import", "module")) {
      if (in.acceptToken(keyword) && (in.seesName() || in.sees("%"))) {
        String what = in.sees("%") ? "%" : in.qualifiedName();
        in.position = start;
        throw in.unsupported("\"" + keyword + " " + what + "\"");
      }
      in.position = start;
    }
  }

  private static void skip(Scanner in, String... tokens) {
    for (String token : tokens) {
      in.expect(token);
    }
  }
}
