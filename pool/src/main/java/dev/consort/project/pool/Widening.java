package dev.consort.project.pool;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Type;
import dev.consort.planner.Situation;
import dev.consort.planner.costs.Profile;
import dev.consort.planner.costs.Profiles;
import dev.consort.planner.equivalence.Atoms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Decides when to compute a {@link Theme}'s summary in place of what was asked. The summary must be
 * far smaller than its input. Unless it costs little more, it waits until the theme comes again.
 */
record Widening(Contents contents, Situation situation, Profiles profiles) {
  private static final double ALWAYS_FEW_GROUPS = 1000;
  private static final double MOST_GROUPS = 250_000;
  private static final double ROWS_PER_GROUP = 10;
  private static final double MOST_VALUES_OF_A_FILTER = 4000;
  private static final double DEAR_MILLIS = 100;
  private static final double LITTLE_MORE = 1.5;
  private static final int MOST_MEASURES = 16;
  private static final int BYTES_PER_VALUE = 8;
  private static final double SECONDS_A_DAY = 86_400;

  private static final Map<Expr, Integer> DAYS_OF_UNIT =
      Map.of(
          Expr.of("year"), 365,
          Expr.of("quarter"), 91,
          Expr.of("month"), 30,
          Expr.of("week"), 7,
          Expr.of("day"), 1);

  /** A summary to compute, and the entries that it makes needless. */
  record Proposal(Node summary, List<Entry> replaced) {
    boolean isWorth(double millis, double millisAsAsked) {
      return !replaced.isEmpty()
          || (millisAsAsked >= DEAR_MILLIS && millis <= LITTLE_MORE * millisAsAsked);
    }
  }

  Optional<Proposal> propose(Node node, List<Entry> entries) {
    if (!contents.hasRoomFor(0)) {
      return Optional.empty();
    }
    List<Entry> alike =
        entries.stream().filter(entry -> entry.node().reads().containsAll(node.reads())).toList();
    Theme asked = Theme.of(node, this::mayBeKey).orElse(null);
    if (asked == null || (alike.isEmpty() && asked.isExact())) {
      return Optional.empty();
    }
    Map<Entry, Theme> kin = new LinkedHashMap<>();
    for (Entry entry : alike) {
      Theme.of(entry.node(), this::mayBeKey)
          .filter(asked::isAkinTo)
          .ifPresent(theme -> kin.put(entry, theme));
    }
    if (kin.values().stream().anyMatch(it -> it.isExact() && it.covers(asked))) {
      return Optional.empty();
    }
    Theme wide = asked;
    for (Theme other : kin.values()) {
      wide = isSmall(wide.with(other)) ? wide.with(other) : wide;
    }
    List<Entry> replaced = new ArrayList<>();
    for (Map.Entry<Entry, Theme> other : kin.entrySet()) {
      if (wide.covers(other.getValue())) {
        replaced.add(other.getKey());
      }
    }
    return (replaced.isEmpty() && asked.isExact()) || wide.keys().isEmpty() || !isSmall(wide)
        ? Optional.empty()
        : Optional.of(new Proposal(wide.summary(), replaced));
  }

  private boolean mayBeKey(List<Atom> atoms, Expr value) {
    return !value.type().equals(Type.INTERVAL) && values(atoms, value) <= MOST_VALUES_OF_A_FILTER;
  }

  private boolean isSmall(Theme theme) {
    double input = theme.atoms().stream().mapToDouble(this::rows).max().orElse(0);
    // The keys of one table have no more combinations than it has rows.
    Map<List<Integer>, Double> byAtoms = new HashMap<>();
    for (Expr key : theme.keys()) {
      List<Integer> read = Atoms.readBy(key);
      double most = read.size() == 1 ? rows(theme.atoms().get(read.get(0))) : input;
      byAtoms.merge(read, values(theme.atoms(), key), (one, other) -> Math.min(most, one * other));
    }
    double groups = Math.min(input, byAtoms.values().stream().reduce(1.0, (a, b) -> a * b));
    int columns = theme.keys().size() + 2 * theme.measures().size();
    return theme.measures().size() <= MOST_MEASURES
        && groups <= Math.max(ALWAYS_FEW_GROUPS, Math.min(MOST_GROUPS, input / ROWS_PER_GROUP))
        && contents.hasRoomFor(groups * columns * BYTES_PER_VALUE);
  }

  /** About how many different values an expression takes. */
  private double values(List<Atom> atoms, Expr value) {
    if (value.type().equals(Type.BOOL)) {
      return 2;
    }
    if (value instanceof Expr.Field field) {
      return profile(atoms, field).map(Profile::distinct).orElse(rows(atoms.get(field.atom())));
    }
    if (!(value instanceof Expr.Call call)) {
      return 1;
    }
    double all =
        call.arguments().stream().mapToDouble(it -> values(atoms, it)).reduce(1, (a, b) -> a * b);
    return Math.min(all, periods(atoms, call));
  }

  /** How many years, months or the like a column of dates spans, if that is what a call takes. */
  private double periods(List<Atom> atoms, Expr.Call call) {
    List<Expr.Field> fields = call.fields().toList();
    boolean takesUnit =
        call.function() == Function.DATE_TRUNC || call.function() == Function.DATE_PART;
    Integer days = takesUnit ? DAYS_OF_UNIT.get(call.arguments().get(0)) : null;
    if (days == null || fields.size() != 1) {
      return Double.POSITIVE_INFINITY;
    }
    double unit = days * (fields.get(0).type().equals(Type.DATE) ? 1 : SECONDS_A_DAY);
    return profile(atoms, fields.get(0))
        .map(profile -> 1 + (profile.greatest() - profile.least()) / unit)
        .filter(Double::isFinite)
        .orElse(Double.POSITIVE_INFINITY);
  }

  private Optional<Profile> profile(List<Atom> atoms, Expr.Field field) {
    return atoms.get(field.atom()) instanceof Atom.Read read
        ? profiles.of(read.table(), field, (long) rows(read))
        : Optional.empty();
  }

  private double rows(Atom atom) {
    return atom instanceof Atom.Read read
        ? (double) situation.rows(read.table().node())
        : MOST_GROUPS;
  }
}
