package dev.consort.project.provenance;

import dev.consort.algebra.errors.Place;
import dev.consort.project.RecordedDecision;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows, and how each follows from others. In a proof each has one derivation and there is no cycle.
 *
 * @param asked how many of the entries, from the first, are the rows that were asked about
 * @param isCut whether a limit left out some of those rows, or some of what is behind them
 */
public record Explanation(int asked, List<Entry> entries, boolean isCut) {
  /** Only the rows nearest to those that were asked about. */
  public Explanation first(long rows) {
    if (rows >= entries.size()) {
      return this;
    }
    List<Entry> kept = entries.stream().limit(rows).map(entry -> entry.below(rows)).toList();
    return new Explanation(Math.min(asked, kept.size()), kept, true);
  }

  /**
   * One row.
   *
   * @param isCut whether more is behind it than its derivations show
   * @param notes what else a reader should know, such as the rivals that it beat
   */
  public record Entry(Fact fact, List<Derivation> derivations, boolean isCut, List<String> notes) {
    /** A derivation that loses premises stays only if it is the first, and then the row is cut. */
    private Entry below(long end) {
      List<Derivation> kept = new ArrayList<>();
      for (Derivation each : derivations) {
        if (kept.isEmpty() || each.below(end).equals(each)) {
          kept.add(each.below(end));
        }
      }
      return new Entry(fact, kept, isCut || !kept.equals(derivations), notes);
    }
  }

  /** What puts a row there. */
  public enum Kind {
    SOURCE,
    FACT,
    ACCEPTED,
    RULE,
    VIEW,
    /** Its premises share a key, and each knows a part of it. */
    MERGE
  }

  /**
   * One way in which a row arises.
   *
   * @param rule the rule's label, or the empty text
   * @param place where the rule, view, fact or decision is written, or where a source is read from
   * @param peers who wrote it. For a source row, who provides it and then who declares it
   * @param copies how often a source holds the row, and 1 for other kinds
   * @param premises positions among the entries
   * @param absent the patterns that it needs no row to match
   * @param notes the unknowns that it makes, and a view's aggregates, windows and limits
   * @param decision for an accepted row, who accepted it, when and why
   */
  public record Derivation(
      Kind kind,
      String rule,
      Place place,
      List<String> peers,
      long copies,
      List<Integer> premises,
      List<String> absent,
      List<String> notes,
      @Nullable RecordedDecision decision) {
    private Derivation below(long end) {
      List<Integer> kept = premises.stream().filter(premise -> premise < end).toList();
      return new Derivation(kind, rule, place, peers, copies, kept, absent, notes, decision);
    }
  }
}
