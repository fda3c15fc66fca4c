package dev.consort.server.changes;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import dev.consort.server.http.Errors;
import dev.consort.server.http.EventStream;
import dev.consort.server.http.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Sends one client every version after its position, at the client's own pace. */
final class Subscriber {
  private final EventStream stream;
  private final RecentDiffs recent;
  private final Set<String> nodes;
  private final boolean wantsRows;
  private long position;

  /** With no nodes, it follows every relation. */
  Subscriber(EventStream stream, RecentDiffs recent, Set<String> nodes, boolean wantsRows) {
    this.stream = stream;
    this.recent = recent;
    this.nodes = nodes;
    this.wantsRows = wantsRows;
    String last = stream.lastEventId();
    if (last != null && !last.matches("\\d{1,18}")) {
      throw Refusal.badRequest("`Last-Event-ID` must be a version's number");
    }
    position = last == null ? recent.latest() : Long.parseLong(last);
    if (isLost()) {
      throw new Refusal(410, lost());
    }
  }

  long position() {
    return position;
  }

  void follow() {
    if (stream.lastEventId() == null) {
      stream.mark(Long.toString(position));
    }
    do {
      catchUp();
      if (isLost()) {
        stream.send(null, "too-old", Errors.json(List.of(lost())).toString());
        return;
      }
    } while (stream.await());
  }

  private void catchUp() {
    for (Optional<Diff> next = recent.after(position);
        next.isPresent() && stream.isOpen();
        next = recent.after(position)) {
      Diff diff = next.get().only(name -> nodes.isEmpty() || nodes.contains(Relation.nodeOf(name)));
      position = diff.version();
      String id = Long.toString(position);
      if (!nodes.isEmpty() && diff.relations().isEmpty()) {
        stream.mark(id);
      } else if (wantsRows && !diff.hasAllRows()) {
        stream.send(id, "too-large", diff.json(false));
      } else {
        stream.send(id, "diff", diff.json(wantsRows));
      }
    }
  }

  private boolean isLost() {
    return position < recent.earliestPosition() || position > recent.latest();
  }

  private Problem lost() {
    String message =
        position > recent.latest()
            ? "there is no version " + position + ": the latest is " + recent.latest()
            : "version "
                + position
                + " is too old to resume from: the oldest that is not is "
                + recent.earliestPosition();
    return Problem.of(Problem.Category.LIMIT, message)
        .withHelp("read the rows again, and follow on from their version");
  }
}
