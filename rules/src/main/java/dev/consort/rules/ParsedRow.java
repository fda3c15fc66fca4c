package dev.consort.rules;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.values.UnknownSpelling;
import dev.consort.rules.checking.Schema;
import dev.consort.rules.checking.WrittenCell;
import dev.consort.rules.checking.WrittenCells;
import dev.consort.rules.syntax.Expression;
import dev.consort.rules.syntax.StatementReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A fact such as {@code note(7, "x")} or a pattern such as {@code sale(month: 3)}, as typed on a
 * command line. A full stop at the end is optional, and an unknown may be written as it is shown.
 *
 * @param cells one per visible column
 */
public record ParsedRow(Relation relation, List<WrittenCell> cells) {
  private static final int LONGEST_QUOTED = 200;

  /** Reads a whole row of one of some relations, or throws a {@link ConsortException}. */
  public static ParsedRow fact(String text, Collection<Relation> relations) {
    return parse(text, relations, false);
  }

  /** As {@link #fact}, but columns may be {@code _} or, among named arguments, left out. */
  public static ParsedRow pattern(String text, Collection<Relation> relations) {
    return parse(text, relations, true);
  }

  /** A fact's values as its relation stores them: the visible columns, then the hidden ones. */
  public List<@Nullable Object> row() {
    if (cells.contains(new WrittenCell.Any())) {
      throw new IllegalStateException("a pattern with a wildcard is no row");
    }
    return WrittenCell.stored(cells, relation);
  }

  private static ParsedRow parse(String text, Collection<Relation> relations, boolean wildcards) {
    try {
      Expression.Call atom = StatementReader.readAtom(UnknownSpelling.exact(text));
      Relation relation =
          relations.stream()
              .filter(each -> each.node().equals(atom.name().key()))
              .findFirst()
              .orElseThrow(() -> Schema.unknown(atom.name(), relations).exception());
      List<Problem> problems = new ArrayList<>();
      List<WrittenCell> cells =
          WrittenCells.of(atom, relation, wildcards, problems)
              .orElseThrow(() -> new ConsortException(problems));
      refuseStrayUnknowns(relation, cells);
      return new ParsedRow(relation, List.copyOf(cells));
    } catch (ConsortException refused) {
      String shown =
          text.length() > LONGEST_QUOTED ? text.substring(0, LONGEST_QUOTED) + "…" : text;
      throw new ConsortException(
          refused.problems().stream()
              .map(problem -> problem.at(Place.NOWHERE).withNote("in " + shown))
              .toList(),
          refused);
    }
  }

  private static void refuseStrayUnknowns(Relation relation, List<WrittenCell> cells) {
    for (int column = 0; column < cells.size(); column++) {
      if (cells.get(column) instanceof WrittenCell.Unknown
          && !relation.unknowns().contains(column)) {
        throw Problem.of(
                Problem.Category.TYPE,
                "the column `%s` of `%s` cannot hold an unknown"
                    .formatted(relation.columns().get(column).name(), relation.name()))
            .exception();
      }
    }
  }
}
