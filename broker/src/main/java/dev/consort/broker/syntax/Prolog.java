package dev.consort.broker.syntax;

import dev.consort.broker.message.NodeKind;
import dev.consort.broker.message.NodeName;
import dev.consort.broker.values.OutputMethod;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Parses the declarations that may come before a query's body. */
final class Prolog {
  /** The variables whose values have to be computed. */
  final List<Clause> variables = new ArrayList<>();

  OutputMethod method = OutputMethod.XML;

  private final Parser parser;
  private final Scanner in;
  private final Set<String> declared = new HashSet<>();

  Prolog(Parser parser) {
    this.parser = parser;
    this.in = parser.in;
    version();
    namespaces();
    while (in.seesTokens("declare", "variable") || in.seesTokens("declare", "option")) {
      in.expect("declare");
      if (in.qualifiedName().equals("variable")) {
        variable();
      } else {
        option();
      }
      in.expect(";");
    }
    refuseOtherDeclarations();
  }

  private void version() {
    if (in.seesTokens("xquery", "version")) {
      skip("xquery", "version");
      String version = in.string();
      if (!List.of("1.0", "3.0", "3.1").contains(version)) {
        throw in.unsupported("XQuery version " + version);
      }
      if (in.acceptToken("encoding")) {
        in.string();
      }
      in.expect(";");
    }
  }

  private void namespaces() {
    while (true) {
      String prefix;
      if (in.seesTokens("declare", "namespace")) {
        skip("declare", "namespace");
        prefix = in.qualifiedName();
        in.expect("=");
      } else if (in.seesTokens("declare", "default", "element", "namespace")) {
        skip("declare", "default", "element", "namespace");
        prefix = "";
      } else {
        break;
      }
      if (!declared.add(prefix) || prefix.contains(":")) {
        throw in.error("the prefix \"" + prefix + "\" cannot be declared here");
      }
      parser.names = parser.names.declare(prefix, in.string(), in);
      in.expect(";");
    }
  }

  private void variable() {
    in.expect("$");
    String name = in.qualifiedName();
    if (name.contains(":") || in.seesTokens("as")) {
      throw in.unsupported(name.contains(":") ? "a variable with a prefix" : "a type declaration");
    }
    if (!declared.add("$" + name)) {
      throw in.error("the variable $" + name + " is declared twice");
    }
    boolean isExternal = in.acceptToken("external");
    boolean isMessage = name.equals(ParsedQuery.MESSAGE_VARIABLE);
    if (isMessage != (isExternal && !in.sees(":="))) {
      throw in.unsupported(isMessage ? "a value for $doc" : "an external variable without a value");
    }
    if (!isMessage) {
      in.expect(":=");
      QueryExpr value = parser.single();
      if (!parser.constants.tryToName(name, value)) {
        variables.add(new Clause.Let(name, value));
        parser.variables.add(name);
        parser.checkDepth(parser.variables.size());
      }
    }
  }

  private void option() {
    String written = in.qualifiedName();
    NodeName name = parser.names.resolve(written, NodeKind.ATTRIBUTE, in);
    if (!name.sameAs(new NodeName("", OutputMethod.NAMESPACE, "method"))) {
      throw in.unsupported("the option " + written);
    }
    if (!declared.add("output:method")) {
      throw in.error("output:method is declared twice");
    }
    String value = in.string();
    method = OutputMethod.named(value).orElseThrow(() -> in.error(OutputMethod.refusal(value)));
  }

  private void refuseOtherDeclarations() {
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

  private void skip(String... tokens) {
    for (String token : tokens) {
      in.expect(token);
    }
  }
}
