package dev.consort.project;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.project.sync.Names;
import dev.consort.rules.ParsedRow;
import dev.consort.rules.checking.WrittenCell;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads rows of kept sources that are written as in a rule, such as {@code note(7, "x")}. */
public final class Facts {
  private Facts() {}

  /** The change that adds one copy of a fact. */
  public static Change insertion(Program program, String fact) {
    var parsed = ParsedRow.fact(fact, program.relations());
    String source = keptSource(program, parsed.relation().name()).name();
    return new Change(source, 1, parsed.row(), Place.NOWHERE);
  }

  /** A pattern such as {@code sale(month: 3)} or {@code note(7, _)}. */
  public static RowPattern pattern(Program program, String pattern) {
    var parsed = ParsedRow.pattern(pattern, program.relations());
    String source = keptSource(program, parsed.relation().name()).name();
    Map<Integer, @Nullable Object> values = new TreeMap<>();
    for (int column = 0; column < parsed.cells().size(); column++) {
      if (parsed.cells().get(column) instanceof WrittenCell.Value cell) {
        values.put(column, cell.value());
      }
    }
    return new RowPattern(source, values, Place.NOWHERE);
  }

  /** The kept source of this name, or an error that says why its rows cannot be changed. */
  public static Relation keptSource(Program program, String name) {
    return Names.keptSource(program, name, Place.NOWHERE);
  }
}
