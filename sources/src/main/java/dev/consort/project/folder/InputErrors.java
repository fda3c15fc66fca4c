package dev.consort.project.folder;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.formats.FormatException;
import java.util.List;
import java.util.Objects;

/** Restates the faults of file readers as Consort's own. */
public final class InputErrors {
  private InputErrors() {}

  public static ConsortException of(FormatException fault) {
    return new ConsortException(List.of(problem(fault, 1)), fault);
  }

  /** The fault, with so many code points to underline. */
  public static Problem problem(FormatException fault, int length) {
    Problem.Code code =
        switch (fault.kind()) {
          case NOT_TEXT, NEEDS_OPTION -> Problem.Code.NEEDS_OPTION;
          case OTHER, EMPTY, NO_SUCH_COLUMN -> Problem.Code.GENERAL;
        };
    return Problem.of(Problem.Category.INPUT, fault.problem())
        .coded(code)
        .at(new Place(fault.file(), fault.line(), fault.column(), length))
        .withHelp(Objects.requireNonNullElse(fault.help(), ""));
  }
}
