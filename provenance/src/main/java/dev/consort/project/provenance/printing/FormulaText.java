package dev.consort.project.provenance.printing;

import dev.consort.algebra.values.UnknownSpelling;
import dev.consort.formats.output.JsonObject;
import dev.consort.project.provenance.Formula;
import dev.consort.project.provenance.semirings.Amount;
import dev.consort.project.provenance.semirings.Monomial;
import dev.consort.project.provenance.semirings.Polynomial;
import dev.consort.project.provenance.semirings.Variable;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes polynomials, equations and amounts. A limit counts terms, or equations where there are
 * any.
 */
public final class FormulaText {
  private FormulaText() {}

  /** One line per term, or per equation. */
  public static void print(Formula formula, long limit, Consumer<String> out) {
    Consumer<String> lines = line -> out.accept(UnknownSpelling.readable(line));
    if (formula.form() == Formula.Form.EXPANDED) {
      List<String> terms = terms(formula.equations().get(0).value()).limit(limit).toList();
      IntStream.range(0, terms.size())
          .forEach(index -> lines.accept((index == 0 ? "" : "+ ") + terms.get(index)));
    } else {
      lines.accept(
          (formula.form() == Formula.Form.INFINITE ? "infinite" : "too large to expand")
              + ": x1 in the least solution of");
      formula.equations().stream()
          .limit(limit)
          .forEach(
              each ->
                  lines.accept(
                      each.row()
                          + " = "
                          + terms(each.value()).collect(Collectors.joining(" + "))
                          + "    // "
                          + each.row().fact()));
    }
    if (omitted(formula, limit) > 0) {
      lines.accept("… cut off: " + omitted(formula, limit) + " more (raise --limit to see them)");
    }
  }

  public static String json(Formula formula, long limit) {
    JsonObject json = new JsonObject();
    if (formula.form() == Formula.Form.EXPANDED) {
      json.put("terms", json(formula.equations().get(0).value(), limit));
    } else {
      List<JsonObject> equations =
          formula.equations().stream()
              .limit(limit)
              .map(each -> json(each.row()).put("terms", json(each.value(), Long.MAX_VALUE)))
              .toList();
      json.put("infinite", formula.form() == Formula.Form.INFINITE).put("equations", equations);
    }
    return json.putIf(omitted(formula, limit) > 0, "omitted", omitted(formula, limit)).toString();
  }

  public static String json(Amount amount) {
    return new JsonObject().put("value", amount.printable()).toString();
  }

  private static long omitted(Formula formula, long limit) {
    List<Formula.Equation> equations = formula.equations();
    return (formula.form() == Formula.Form.EXPANDED
            ? equations.get(0).value().terms().size()
            : equations.size())
        - limit;
  }

  private static Stream<String> terms(Polynomial polynomial) {
    return polynomial.terms().entrySet().stream()
        .map(
            term -> {
              List<String> factors = new ArrayList<>();
              if (!term.getValue().equals(BigInteger.ONE) || term.getKey().powers().isEmpty()) {
                factors.add(term.getValue().toString());
              }
              term.getKey()
                  .powers()
                  .forEach(
                      (variable, power) ->
                          factors.add(
                              variable + (power.equals(BigInteger.ONE) ? "" : "^" + power)));
              return String.join(" * ", factors);
            });
  }

  private static List<JsonObject> json(Polynomial polynomial, long limit) {
    return polynomial.terms().entrySet().stream()
        .limit(limit)
        .map(
            term ->
                new JsonObject()
                    .put("coefficient", term.getValue())
                    .put("factors", json(term.getKey())))
        .toList();
  }

  private static List<JsonObject> json(Monomial monomial) {
    return monomial.powers().entrySet().stream()
        .map(factor -> json(factor.getKey()).put("power", factor.getValue()))
        .toList();
  }

  private static JsonObject json(Variable variable) {
    return Words.naming(
        new JsonObject().putIf(variable.equation() != 0, "equation", variable.equation()),
        variable.fact());
  }
}
