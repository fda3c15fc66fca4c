package dev.consort.server.changes;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import dev.consort.server.http.Errors;
import dev.consort.server.http.EventId;
import dev.consort.server.http.EventStream;
import dev.consort.server.http.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Sends one client every version after its position, at the client's own pace. */
final class Subscriber {
  private final EventStream stream;
  private final RecentDiffs recent;
  private final EarlierDiffs earlier;
  private final Set<String> nodes;
  private final boolean wantsRows;
  private EventId position;

  /** With no nodes, it follows every relation. */
  Subscriber(
      EventStream stream,
      RecentDiffs recent,
      EarlierDiffs earlier,
      Set<String> nodes,
      boolean wantsRows) {
    this.stream = stream;
    this.recent = recent;
    this.earlier = earlier;
    this.nodes = nodes;
    this.wantsRows = wantsRows;
    String last = stream.lastEventId();
    position = last == null ? recent.latest() : EventId.parse(last);
    if (isLost()) {
      throw new Refusal(410, lost());
    }
  }

  EventId position() {
    return position;
  }

  void follow() {
    if (stream.lastEventId() == null) {
      stream.mark(position.toString());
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
    for (Optional<Diff> next = next(); next.isPresent() && stream.isOpen(); next = next()) {
      Diff diff = next.get().only(name -> nodes.isEmpty() || nodes.contains(Relation.nodeOf(name)));
      position = diff.id();
      String id = position.toString();
      if (!nodes.isEmpty() && diff.relations().isEmpty()) {
        stream.mark(id);
      } else if (wantsRows && !diff.hasAllRows()) {
        stream.sendJson(id, "too-large", json -> diff.write(json, false));
      } else {
        stream.sendJson(id, "diff", json -> diff.write(json, wantsRows));
      }
    }
  }

  private Optional<Diff> next() {
    return recent.after(position).or(() -> earlier.after(position, recent.latest().number()));
  }

  private boolean isLost() {
    return !recent.holds(position) && !earlier.continueFrom(position);
  }

  private long earliestPosition() {
    return Math.min(recent.earliestPosition(), earlier.earliestPosition());
  }

  private Problem lost() {
    long version = position.number();
    String message;
    if (version > recent.latest().number()) {
      message = "there is no version " + version + ": the latest is " + recent.latest().number();
    } else if (version < earliestPosition()) {
      message =
          "version %d is too old to resume from: the oldest that is not is %d"
              .formatted(version, earliestPosition());
    } else {
      message = position + " is not the id of this database's version " + version;
    }
    return Problem.of(Problem.Category.LIMIT, message)
        .withHelp("read the rows again, and follow on from their `Consort-Version`");
  }
}
