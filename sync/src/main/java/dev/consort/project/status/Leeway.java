package dev.consort.project.status;

import dev.consort.algebra.errors.Cancellation;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.planner.Statistics;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.State;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What one write may leave stalled, and what its attempts have found so far.
 *
 * <p>A failed statement ends a database's transaction. So an attempt that meets a fault notes it
 * here and fails as usual. If the fault may be left stalled, {@link #mends} asks for another
 * attempt, which goes round it. An expression's fault costs one more, which finds its rows.
 */
public final class Leeway {
  /** How much may be left behind. */
  public enum Kind {
    /** Nothing: the write brings everything up to date, or fails. */
    WHOLE,
    /** What was stalled before. It starts no stall. */
    KEEPING,
    /** Whatever fails. Only a server's own writes have this. */
    STALLING
  }

  /** Says which source rows lie behind some stored rows. */
  @FunctionalInterface
  public interface Tracer {
    /** Gives them as facts, up to so many. The rows are by node. */
    List<String> sourceRows(
        Catalog catalog,
        Program program,
        Map<String, Statistics> statistics,
        Map<String, List<List<@Nullable Object>>> rows,
        int most);
  }

  private final Kind kind;
  private final Freshness freshness;
  private final @Nullable Tracer tracer;
  private final Predicate<Relation> asked;
  private final Map<String, List<Problem>> failed = new HashMap<>();
  private final Map<String, ConsortException> suspected = new HashMap<>();
  private final Map<String, Boolean> due = new HashMap<>();
  private @Nullable Runnable lesson;
  private final Instant begunAt = Instant.now();
  private @Nullable BiConsumer<Catalog, List<Problem>> holdingBack;
  private final long start = System.nanoTime();
  private long mark;
  private boolean hasBeenOvertaken;

  /**
   * For a write that can be attempted again.
   *
   * @param asked the sources to read, if it reads any
   */
  public Leeway(Kind kind, Freshness freshness, Tracer tracer, Predicate<Relation> asked) {
    this.kind = kind;
    this.freshness = freshness;
    this.tracer = tracer;
    this.asked = asked;
  }

  /** For a write that has only one attempt. */
  public Leeway(Kind kind, Freshness freshness) {
    this.kind = kind;
    this.freshness = freshness;
    this.tracer = null;
    this.asked = source -> true;
  }

  public static Leeway none() {
    return new Leeway(Kind.WHOLE, new Freshness(false));
  }

  public Kind kind() {
    return kind;
  }

  public Freshness freshness() {
    return freshness;
  }

  public Tracer tracer() {
    return Objects.requireNonNull(tracer);
  }

  public boolean canRetry() {
    return tracer != null;
  }

  public boolean isAskedFor(Relation source) {
    return asked.test(source);
  }

  /** No later than any read of a source. */
  public Instant begunAt() {
    return begunAt;
  }

  /** {@code holdsBack} stores, in a later transaction, that the attempt has failed for good. */
  public void beginAttempt(State from, BiConsumer<Catalog, List<Problem>> holdsBack) {
    hasBeenOvertaken |= hasLearnt() && mark != from.mark();
    mark = from.mark();
    holdingBack = holdsBack;
    lesson = null;
  }

  /** Whether another write has committed between two attempts. */
  public boolean hasBeenOvertaken() {
    return hasBeenOvertaken;
  }

  /** Stalls the sources whose changes the last attempt could not commit. */
  public void holdBack(Catalog later, List<Problem> cause) {
    if (holdingBack != null) {
      holdingBack.accept(later, cause);
    }
  }

  /** Charges the time of the attempts so far to what has made them fail. */
  public void spend(String subject) {
    freshness.patience().failed(subject, start);
    if (kind == Kind.STALLING) {
      freshness.health().failures().increment();
    }
  }

  /** Whether another attempt can do better than the one that has just failed. */
  public boolean mends() {
    Runnable learnt = lesson;
    lesson = null;
    if (learnt == null || !canRetry()) {
      return false;
    }
    Cancellation.current().check();
    learnt.run();
    return true;
  }

  /** Whether any earlier attempt has left something to do otherwise. */
  public boolean hasLearnt() {
    return !failed.isEmpty() || !suspected.isEmpty();
  }

  /** Has later attempts go round a stratum or a source, as well as any that this one has met. */
  public void goRound(String subject, List<Problem> cause) {
    if (failed.containsKey(subject)) {
      return;
    }
    Runnable earlier = lesson;
    spend(subject);
    lesson =
        () -> {
          if (earlier != null) {
            earlier.run();
          }
          suspected.remove(subject);
          failed.put(subject, cause);
        };
  }

  /** Why it is to be gone round, or nothing. */
  public List<Problem> faultOf(String subject) {
    return failed.getOrDefault(subject, List.of());
  }

  /** Has the next attempt look for the rows on which a stratum has failed. */
  public void suspect(String stratum, ConsortException failure) {
    lesson = () -> suspected.put(stratum, failure);
  }

  public @Nullable ConsortException suspicionOf(String stratum) {
    return suspected.get(stratum);
  }

  /** Whether something that failed earlier is due for a try. All attempts get the same answer. */
  public boolean isDue(String subject) {
    return due.computeIfAbsent(subject, freshness.patience()::isDue);
  }
}
