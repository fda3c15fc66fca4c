package dev.consort.project.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The last two states that this process read or wrote, by their heads. A state may be noted before
 * it commits, since a head that never reached the database is never asked for. The older one serves
 * the next write if that commit fails, and readers who began just before it.
 */
final class RecentStates {
  private record Known(String head, State state) {}

  private volatile List<Known> known = List.of(new Known("", State.INITIAL));

  @Nullable State find(String head) {
    for (Known each : known) {
      if (each.head().equals(head)) {
        return each.state();
      }
    }
    return null;
  }

  void add(String head, State state) {
    known = List.of(new Known(head, state), known.get(0));
  }
}
