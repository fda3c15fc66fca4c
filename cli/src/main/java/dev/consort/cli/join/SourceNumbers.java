package dev.consort.cli.join;

import dev.consort.join.files.KeyNumbers;
import dev.consort.project.sources.cells.Misfit;
import dev.consort.project.sources.cells.TypedCells;
import org.jspecify.annotations.Nullable;

/** Reads a key as a source's numbers are read, with decimal commas and thousands separators. */
record SourceNumbers(TypedCells cells) implements KeyNumbers {
  @Override
  public @Nullable String respell(String cell, boolean isLiteral) throws Unreadable {
    try {
      return cells.numeral(cell, isLiteral);
    } catch (Misfit misfit) {
      // Help that names no option is about declared columns, and a join has none.
      String help = misfit.needsOption() ? misfit.help() : HELP;
      throw new Unreadable(String.valueOf(misfit.getMessage()), help);
    }
  }
}
