package dev.consort.project.sync;

import com.google.common.collect.Sets;
import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Term;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Assertion;
import dev.consort.planner.Situation;
import dev.consort.project.catalog.Stall;
import dev.consort.project.status.Leeway;
import dev.consort.project.status.Patience;
import dev.consort.project.status.StallProblems;
import dev.consort.project.status.StatusView;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides which strata a write leaves as they are. One that fails is held, and so is every stratum
 * that reads a held one. A held stratum misses its inputs' changes, so it is rebuilt to catch up.
 */
final class StalledStrata {
  /** What becomes of a stratum whose turn has come. */
  enum Verdict {
    PLAN,
    REBUILD,
    HOLD
  }

  private static final Set<Problem.Category> NOT_ITS_FAULT =
      Set.of(Problem.Category.DATABASE, Problem.Category.BUSY);

  private final Update update;
  private final Situation situation;
  private final Leeway leeway;
  private final Map<String, Stall> before;
  private final Map<String, Stall> held;
  private Set<String> inherited = Set.of();
  private @Nullable Map<String, Instant> completeUpTo;
  private @Nullable Set<String> guarding;

  StalledStrata(Update update) {
    this.update = update;
    this.situation = update.situation();
    this.leeway = update.leeway();
    this.before = update.renaming().ofKeys(update.catalog().state().stalls().nodes());
    this.held = new HashMap<>(before);
    situation.recordStalled(before.keySet());
    if (update.isProgramEdited()) {
      held.keySet().removeIf(name -> !isDerived(update.outline().strata().node(name)));
    }
  }

  /** The stalled nodes, as the write has left them so far. */
  Map<String, Stall> held() {
    return held;
  }

  /** Holds nodes that have been given the rows of another database, or of an earlier version. */
  void inherit(Map<String, Stall> stalls) {
    inherited = stalls.keySet();
    held.putAll(stalls);
    situation.recordStalled(Sets.union(before.keySet(), inherited));
  }

  /** The failed nodes that are to have a turn even if no change reaches them. */
  List<String> due() {
    if (held.isEmpty() || leeway.kind() == Leeway.Kind.KEEPING) {
      return List.of();
    }
    return held.keySet().stream().filter(name -> stall(name).hasCause()).toList();
  }

  /** Whether a node has begun or ceased to be stalled, which its readers must follow. */
  boolean hasTurned(String node) {
    return held.containsKey(node) != before.containsKey(node);
  }

  /** Whether nothing was stalled and nothing has failed, so that no stratum needs to be judged. */
  boolean isAllWell() {
    return before.isEmpty() && inherited.isEmpty() && !leeway.hasLearnt();
  }

  Verdict judge(Stratum stratum) {
    if (inherited.contains(subject(stratum))) {
      return Verdict.HOLD;
    }
    List<String> inputs = stratum.reads();
    Stall old =
        stratum.names().stream().map(held::get).filter(Objects::nonNull).findFirst().orElse(null);
    boolean isReached = inputs.stream().anyMatch(situation::hasChange);
    List<Problem> fault = leeway.faultOf(subject(stratum));
    if (inputs.stream().anyMatch(held::containsKey)) {
      boolean hasMissed = isReached || (old != null && (old.isBehind() || old.hasCause()));
      return hold(stratum, orBeginning(old, stratum).with(List.of(), hasMissed), isReached);
    }
    if (!fault.isEmpty()) {
      // Each attempt reads the sources anew, so the one that failed may have had other rows.
      boolean mayDiffer = update.changesRows() || leeway.hasBeenOvertaken();
      return hold(stratum, orBeginning(old, stratum).with(fault, mayDiffer), isReached);
    }
    if (old == null) {
      return Verdict.PLAN;
    }
    if (old.hasCause() && !isWorthTrying(stratum, old, isReached)) {
      return hold(stratum, old.with(old.cause(), old.isBehind() || isReached), isReached);
    }
    stratum.names().forEach(held::remove);
    update.requireNewVersion();
    return old.hasCause() || old.isBehind() || update.isProgramEdited()
        ? Verdict.REBUILD
        : Verdict.PLAN;
  }

  /** The failure of an earlier attempt, if this one is only to find the rows that caused it. */
  @Nullable ConsortException suspicionOf(Stratum stratum) {
    return leeway.suspicionOf(subject(stratum));
  }

  /** Notes what another attempt could do about a failure, and gives it back to be thrown. */
  ConsortException failed(Stratum stratum, ConsortException failure) {
    Problem.Category category = failure.problems().get(0).category();
    if (category == Problem.Category.EVALUATION
        && suspicionOf(stratum) == null
        && stratum.terms().anyMatch(Term::canFail)) {
      leeway.suspect(subject(stratum), failure);
    } else if (!NOT_ITS_FAULT.contains(category) && mayHold(stratum)) {
      leeway.goRound(subject(stratum), failure.problems());
    }
    return failure;
  }

  /** Refuses an edit that asserts something of rows which are not up to date. */
  void requireAssertionsChecked() {
    if (held.isEmpty() || !inherited.isEmpty() || !update.isProgramEdited()) {
      return;
    }
    Set<String> asserted = new HashSet<>();
    update.catalog().program().assertions().stream()
        .map(assertion -> update.renaming().newName(assertion.node()))
        .forEach(asserted::add);
    for (Assertion assertion : update.program().assertions()) {
      if (held.containsKey(assertion.node()) && !asserted.contains(assertion.node())) {
        throw refusal(assertion.node(), "a new assertion cannot be checked");
      }
    }
  }

  /** An edit starts no stall, since it may itself be the fault. */
  private boolean mayHold(Stratum stratum) {
    boolean wasStalled = wasStalled(stratum);
    return switch (leeway.kind()) {
      case WHOLE -> false;
      case KEEPING -> wasStalled && !isRedefined(stratum);
      case STALLING -> wasStalled ? !isRedefined(stratum) : !update.isProgramEdited();
    };
  }

  private boolean wasStalled(Stratum stratum) {
    return stratum.names().stream().anyMatch(before::containsKey);
  }

  private boolean isWorthTrying(Stratum stratum, Stall stall, boolean isReached) {
    if (leeway.kind() == Leeway.Kind.WHOLE
        || isRedefined(stratum)
        || (isReached && guardsAssertion(stratum))) {
      return true;
    }
    if (update.isProgramEdited() || !leeway.canRetry()) {
      return leeway.canRetry();
    }
    String subject = subject(stratum);
    return (isReached || mayPass(subject, stall, leeway.freshness().patience()))
        && leeway.isDue(subject);
  }

  /** Whether a write that no change comes with should try a stratum's first node. */
  static boolean isDue(String node, @Nullable Stall stall, Patience patience) {
    return stall != null
        && stall.hasCause()
        && mayPass(node, stall, patience)
        && patience.isDue(node);
  }

  /** Whether a failed node might succeed on the stored rows, as in a process with more memory. */
  private static boolean mayPass(String node, Stall stall, Patience patience) {
    return stall.isBehind() || !patience.knows(node);
  }

  private Verdict hold(Stratum stratum, Stall stall, boolean isReached) {
    stratum.names().forEach(name -> held.put(name, stall));
    if (isRedefined(stratum) || (update.isProgramEdited() && !wasStalled(stratum))) {
      throw refusal(subject(stratum), "`" + stratum.shownNames() + "` cannot be built");
    }
    if (isReached && leeway.kind() == Leeway.Kind.KEEPING && guardsAssertion(stratum)) {
      throw refusal(subject(stratum), "an assertion that this write reaches cannot be checked");
    }
    return Verdict.HOLD;
  }

  /** Whether its stored rows, if it has any, are those of another definition. */
  private boolean isRedefined(Stratum stratum) {
    return update.isProgramEdited()
        && (situation.isEdited(stratum) || stratum.reads().stream().anyMatch(situation::isCreated));
  }

  private boolean guardsAssertion(Stratum stratum) {
    if (guarding == null) {
      guarding = new HashSet<>();
      Deque<String> next = new ArrayDeque<>();
      update.program().assertions().forEach(assertion -> next.add(assertion.node()));
      while (!next.isEmpty()) {
        String name = next.remove();
        if (before.containsKey(name) && guarding.add(name)) {
          next.addAll(update.node(name).reads());
        }
      }
    }
    return stratum.names().stream().anyMatch(guarding::contains);
  }

  private ConsortException refusal(String node, String what) {
    return StallProblems.refusal(what, node, held, update.outline().strata().nodes());
  }

  private Stall orBeginning(@Nullable Stall old, Stratum stratum) {
    if (old != null) {
      return old;
    }
    if (completeUpTo == null) {
      completeUpTo = StatusView.completeUpTo(update.catalog(), leeway.freshness());
    }
    return Stall.after(update.catalog(), completeUpTo.get(subject(stratum)));
  }

  private Stall stall(String node) {
    return Objects.requireNonNull(held.get(node));
  }

  private static String subject(Stratum stratum) {
    return stratum.nodes().get(0).name();
  }

  private static boolean isDerived(@Nullable Node node) {
    return node != null && !(node instanceof Node.Source);
  }
}
