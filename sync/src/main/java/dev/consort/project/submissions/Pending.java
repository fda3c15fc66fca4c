package dev.consort.project.submissions;

import dev.consort.algebra.program.Program;
import dev.consort.project.Change;
import dev.consort.project.Submission;
import dev.consort.project.sources.ChangeReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A submission that waits for its turn. A small one is read once, and a large one streamed. */
public final class Pending {
  private static final long LARGEST_HELD = 64 << 10;

  private final Submission submission;
  private final List<Change> held = new ArrayList<>();
  private @Nullable Program readUnder;

  public Pending(Submission submission) {
    this.submission = submission;
  }

  public Optional<Submission.Key> key() {
    return Optional.ofNullable(submission.key());
  }

  public boolean isWaiting() {
    return !submission.outcome().isDone();
  }

  public void settle(Submission.Outcome outcome) {
    submission.outcome().complete(outcome);
  }

  public void fail(Throwable failure) {
    submission.outcome().completeExceptionally(failure);
  }

  /** Reads its lines if they are few. If they are bad it has failed, and this returns false. */
  @SuppressWarnings("ReferenceEquality") // A program is decoded once, and is costly to compare.
  public boolean read(Program program) {
    if (isLarge() || program == readUnder) {
      return true;
    }
    held.clear();
    try {
      stream(program, held::add);
      readUnder = program;
      return true;
    } catch (RuntimeException bad) {
      fail(bad);
      return false;
    }
  }

  public void changes(Program program, Consumer<Change> changes) {
    if (isLarge()) {
      stream(program, changes);
    } else {
      held.forEach(changes);
    }
  }

  boolean isLarge() {
    return submission.bytes() > LARGEST_HELD;
  }

  List<Change> held() {
    return held;
  }

  private void stream(Program program, Consumer<Change> changes) {
    try (var lines = new ChangeReader(submission.lines(), program)) {
      for (var line = lines.next(); line != null; line = lines.next()) {
        changes.accept(new Change(line.relation().name(), line.weight(), line.row(), line.place()));
      }
    }
  }
}
