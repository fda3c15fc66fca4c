package dev.consort.project.sync;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import dev.consort.project.Change;
import dev.consort.project.RowPattern;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Collects changes to kept sources in the database, checks them, and applies their sum. */
public final class KeptChanges {
  /** A bag stores one row per copy, so a slip in a weight must not fill the disk. */
  private static final long HEAVIEST = 10_000_000;

  private final Update update;

  private final Map<String, StagedChanges> byNode = new TreeMap<>();
  private @Nullable StagedChanges latest;

  public KeptChanges(Update update) {
    this.update = update;
  }

  public void add(Change change) {
    StagedChanges staged = staged(change.relation(), change.place());
    Relation source = staged.source();
    if (change.row().size() != source.columns().size()) {
      throw Problem.of(
              Problem.Category.ARITY,
              "`"
                  + source.name()
                  + "` has "
                  + source.columns().size()
                  + " columns, but this row has "
                  + change.row().size())
          .at(change.place())
          .exception();
    }
    if (change.weight() < -HEAVIEST || change.weight() > HEAVIEST) {
      throw Problem.of(
              Problem.Category.LIMIT,
              String.format(Locale.ROOT, "a weight may be at most %,d, either way", HEAVIEST))
          .at(change.place())
          .exception();
    }
    staged.add(change);
  }

  /** Takes effect at once, so a write that uses it adds no other change. */
  public void deleteMatching(List<RowPattern> patterns) {
    Map<Relation, List<RowPattern>> bySource = new LinkedHashMap<>();
    for (RowPattern pattern : patterns) {
      Relation source = Names.keptSource(update.program(), pattern.relation(), pattern.place());
      bySource.computeIfAbsent(source, unused -> new ArrayList<>()).add(pattern);
    }
    bySource.forEach((source, its) -> new PatternDeletions(update, source, its).apply());
  }

  /** Applies the changes that were added, and carries all through the program. */
  public Update derive() {
    byNode.values().forEach(StagedChanges::apply);
    Derivation.run(update);
    return update;
  }

  private StagedChanges staged(String name, Place place) {
    if (latest == null || !latest.source().name().equals(name)) {
      ProgramOutline.KeptTable table = update.outline().keptTable(name, place);
      latest =
          byNode.computeIfAbsent(table.node().name(), node -> new StagedChanges(update, table));
    }
    return latest;
  }
}
