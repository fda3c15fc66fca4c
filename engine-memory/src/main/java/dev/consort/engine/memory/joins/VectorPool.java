package dev.consort.engine.memory.joins;

import dev.consort.engine.memory.rows.Probes;
import java.util.ArrayDeque;
import java.util.Deque;

/** The batches of one space's thread. A sink may itself run a query, so they are lent in turn. */
public final class VectorPool {
  private final Deque<RegisterBatch> idle = new ArrayDeque<>();

  RegisterBatch borrow() {
    return idle.isEmpty() ? new RegisterBatch(new Probes()) : idle.pop();
  }

  void giveBack(RegisterBatch batch) {
    batch.end();
    idle.push(batch);
  }
}
