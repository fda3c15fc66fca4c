package dev.consort.project.provenance;

import dev.consort.project.provenance.semirings.Polynomial;
import dev.consort.project.provenance.semirings.Variable;
import java.util.List;

/**
 * A row's provenance as a polynomial.
 *
 * @param equations the row's own first. When it is expanded there are no others
 */
public record Formula(Form form, List<Equation> equations) {
  /** Whether the polynomial is written out, or why it is left as equations. */
  public enum Form {
    EXPANDED,
    INFINITE,
    TOO_LARGE
  }

  /** A row's value, in terms of source rows and of the rows of other equations. */
  public record Equation(Variable row, Polynomial value) {}
}
