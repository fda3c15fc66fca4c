package dev.consort.engine.memory.groups;

import dev.consort.engine.memory.rows.Cores;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Works out the rows of groups, on all cores if there are many, and passes them on in order. */
final class GroupResults {
  private static final int PART = 256;

  /** The parts that are worked out before their rows are passed on. */
  private static final int PARTS_AT_ONCE = 64;

  private GroupResults() {}

  static <G> void send(
      List<G> groups,
      java.util.function.Function<G, List<@Nullable Object[]>> rowsOf,
      Consumer<@Nullable Object[]> rows) {
    if (groups.size() < 2 * PART) {
      groups.forEach(group -> rowsOf.apply(group).forEach(rows));
      return;
    }
    for (int first = 0; first < groups.size(); first += PART * PARTS_AT_ONCE) {
      List<G> some = groups.subList(first, Math.min(groups.size(), first + PART * PARTS_AT_ONCE));
      List<List<@Nullable Object[]>> results =
          new ArrayList<>(Collections.nCopies(some.size(), List.of()));
      Cores.each(
          (some.size() + PART - 1) / PART,
          part -> {
            for (int at = part * PART; at < Math.min(some.size(), (part + 1) * PART); at++) {
              results.set(at, rowsOf.apply(some.get(at)));
            }
          });
      results.forEach(ofGroup -> ofGroup.forEach(rows));
    }
  }
}
