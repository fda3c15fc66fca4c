package dev.consort.project.status;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Program;
import dev.consort.project.Health;
import dev.consort.project.Status;
import dev.consort.project.catalog.Stalls;
import dev.consort.project.catalog.State;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The project's health as this process last saw it, and who hears when that changes. */
public final class HealthWatch {
  private final List<Consumer<Health>> listeners = new CopyOnWriteArrayList<>();
  private final LongAdder failures = new LongAdder();
  private volatile Stalls stalls = Stalls.NONE;
  private volatile Health health = Health.OK;

  public Health now() {
    return health;
  }

  public Stalls stalls() {
    return stalls;
  }

  /** How many tries of a server's own writes have failed. */
  public LongAdder failures() {
    return failures;
  }

  /** A listener is told the health at once, and then of each change. It must not block or write. */
  public synchronized void listen(Consumer<Health> listener) {
    listeners.add(listener);
    listener.accept(health);
  }

  public void stopListening(Consumer<Health> listener) {
    listeners.remove(listener);
  }

  /** Takes in the latest state. Its caller has the turn to write, so that no older one follows. */
  public void observe(Program program, State state) {
    if (!state.stalls().equals(stalls)) {
      stalls = state.stalls();
      List<Status.Stalled> stalled = StatusReader.stalled(program, state);
      change(old -> new Health(stalled, old.fileFailure(), old.outage()));
    }
  }

  public void recordFileFailure(List<Problem> problems) {
    change(old -> new Health(old.stalled(), problems, old.outage()));
  }

  public void recordOutage(List<Problem> problems) {
    change(old -> new Health(old.stalled(), old.fileFailure(), problems));
  }

  private synchronized void change(UnaryOperator<Health> edit) {
    Health next = edit.apply(health);
    if (!next.equals(health)) {
      health = next;
      listeners.forEach(listener -> listener.accept(next));
    }
  }
}
