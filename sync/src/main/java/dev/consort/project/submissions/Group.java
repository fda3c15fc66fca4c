package dev.consort.project.submissions;

import dev.consort.algebra.program.Program;
import dev.consort.project.Change;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Submissions whose sum succeeds only if there is an order in which each of them would.
 *
 * <p>No member deletes a row that another inserts. So every deletion is of rows that were there
 * before, and every row of a state in between is in the first state or the last. {@link
 * Interference} says whether that is enough to keep the states in between from failing.
 */
public final class Group {
  /** No total of smaller numbers can overflow. */
  private static final double HUGE = 1e18;

  private final Program program;
  private final Interference interference;
  private final Set<String> keys = new HashSet<>();
  private final Map<List<@Nullable Object>, Integer> signs = new HashMap<>();
  private Set<String> sources = Set.of();
  private boolean isEmpty = true;
  private boolean isClosed;
  private boolean hasMixedMember;

  public Group(Program program, Interference interference) {
    this.program = program;
    this.interference = interference;
  }

  /** Adds a submission that has been read, unless it must wait for another group. */
  public boolean admit(Pending pending) {
    boolean goesAlone = pending.isLarge() || pending.held().stream().anyMatch(Group::isHuge);
    if (isClosed || (goesAlone && !isEmpty)) {
      return false;
    }
    Map<List<@Nullable Object>, Integer> own = signs(pending.held());
    boolean anyMixed = hasMixedMember || (own.containsValue(1) && own.containsValue(-1));
    Set<String> touched = new TreeSet<>(sources);
    pending.held().forEach(change -> touched.add(change.relation()));
    if (!isEmpty
        && (pending.key().filter(key -> keys.contains(key.name())).isPresent()
            || cancelsAnother(own)
            || !interference.allows(program, touched, anyMixed))) {
      return false;
    }
    pending.key().ifPresent(key -> keys.add(key.name()));
    signs.putAll(own);
    sources = touched;
    hasMixedMember = anyMixed;
    isClosed = goesAlone;
    isEmpty = false;
    return true;
  }

  private boolean cancelsAnother(Map<List<@Nullable Object>, Integer> own) {
    return own.entrySet().stream()
        .anyMatch(row -> signs.getOrDefault(row.getKey(), 0) == -row.getValue());
  }

  /** Whether each row comes or goes, leaving out those that do neither. */
  private static Map<List<@Nullable Object>, Integer> signs(List<Change> changes) {
    Map<List<@Nullable Object>, Long> weights = new HashMap<>();
    changes.forEach(change -> weights.merge(identity(change), change.weight(), Long::sum));
    Map<List<@Nullable Object>, Integer> signs = new HashMap<>();
    weights.forEach((row, weight) -> signs.put(row, Long.signum(weight)));
    signs.values().removeIf(sign -> sign == 0);
    return signs;
  }

  /** Equal for rows that a database holds equal. */
  private static List<@Nullable Object> identity(Change change) {
    List<@Nullable Object> identity = new ArrayList<>(List.of(change.relation()));
    for (Object value : change.row()) {
      if (value instanceof BigDecimal decimal) {
        identity.add(decimal.stripTrailingZeros());
      } else {
        identity.add(value instanceof Double number ? (Object) (number + 0.0) : value);
      }
    }
    return identity;
  }

  private static boolean isHuge(Change change) {
    return change.row().stream()
        .filter(value -> value instanceof BigDecimal || value instanceof Double)
        .anyMatch(value -> value instanceof Number number && Math.abs(number.doubleValue()) > HUGE);
  }
}
