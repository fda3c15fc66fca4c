package dev.consort.project.status;

import dev.consort.algebra.Node;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Stall;
import dev.consort.project.catalog.Stalls;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The causes of stalls, and the error of work that needs a stalled result. */
public final class StallProblems {
  private StallProblems() {}

  /** What to give as the cause of a stall, even for a failure that nobody foresaw. */
  public static List<Problem> of(Throwable failure) {
    if (failure instanceof ConsortException known) {
      return known.problems();
    }
    return List.of(
        failure instanceof OutOfMemoryError
            ? Problem.of(Problem.Category.LIMIT, "out of memory")
                .withHelp("give Java more, as in CONSORT_JAVA_OPTS=-Xmx4g")
            : Problem.of(Problem.Category.UNSUPPORTED, "internal error: " + failure)
                .withHelp("the server's log has the details"));
  }

  /** Fails unless a node of the catalog's program is up to date. */
  public static void requireCurrent(Catalog catalog, String node, String what) {
    Map<String, Stall> stalled = catalog.state().stalls().nodes();
    if (stalled.containsKey(node)) {
      throw refusal(what, node, stalled, catalog.program().nodes());
    }
  }

  /** {@code what} says what cannot be done, as in "`report` cannot be published". */
  public static ConsortException refusal(
      String what, String node, Map<String, Stall> stalled, Map<String, Node> nodes) {
    String origin = Stalls.origin(node, stalled, nodes);
    Stall stall = Objects.requireNonNull(stalled.get(origin));
    Problem cause = stall.cause().get(0);
    String owner = Objects.requireNonNull(nodes.get(origin)).owner();
    List<Problem.Note> notes = new ArrayList<>();
    notes.add(new Problem.Note(cause.message(), cause.place()));
    notes.addAll(cause.notes());
    return new Problem(
            Problem.Category.EVALUATION,
            what + ", because `" + owner + "` is stalled at version " + stall.version(),
            Place.NOWHERE,
            notes,
            "mend that first; `consort status` shows all that is stalled")
        .coded(Problem.Code.STALLED)
        .about(owner)
        .exception();
  }
}
