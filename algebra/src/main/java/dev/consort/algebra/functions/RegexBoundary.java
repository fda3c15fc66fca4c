package dev.consort.algebra.functions;

import dev.consort.algebra.functions.RegexTree.Anchor;
import dev.consort.algebra.functions.RegexTree.Appetite;
import dev.consort.algebra.functions.RegexTree.Choice;
import dev.consort.algebra.functions.RegexTree.Repeat;
import dev.consort.algebra.functions.RegexTree.Symbol;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Searches for a text that two adjacent parts of a pattern can share in two ways, of which
 * PostgreSQL prefers one, by its length, while an engine that tries things in written order comes
 * to the other first. It runs both parts as automata over all texts at once, shortest first.
 */
final class RegexBoundary {
  private static final int MOST_STATES = 5_000;
  private static final int MOST_WORK = 2_000_000;

  /** The state in which a part has matched. */
  private static final int DONE = 0;

  /** Keeps the rank that the earlier way had among the left part's states. */
  private static final int EARLIER = 1;

  /** A symbol or an anchor to pass, if any, and where to go from there, in the order tried. */
  private record State(@Nullable RegexTree test, List<Integer> next) {}

  /**
   * Where some text leads.
   *
   * @param left the left part's states, in the order tried
   * @param earlier the right part's states, once it has taken over
   * @param later the same, once it has also taken over further on
   */
  private record Progress(
      boolean atStart, List<Integer> left, List<Integer> earlier, List<Integer> later) {}

  private final RegexAlphabet alphabet;
  private final Appetite appetite;
  private final List<State> states = new ArrayList<>();
  private final Map<Progress, String> texts = new HashMap<>();
  private final Deque<Progress> pending = new ArrayDeque<>();
  private int work;

  RegexBoundary(RegexAlphabet alphabet, Appetite appetite) {
    this.alphabet = alphabet;
    this.appetite = appetite;
    add(null, List.of());
    add(null, List.of());
  }

  /** Such a text, if there is one. */
  Optional<String> dispute(RegexTree left, RegexTree right) {
    List<Integer> first = List.of(compile(left, DONE));
    List<Integer> second = List.of(compile(right, DONE));
    for (boolean atStart : List.of(true, false)) {
      reach(new Progress(atStart, first, List.of(), List.of()), "");
    }
    while (!pending.isEmpty()) {
      Progress progress = pending.remove();
      String text = texts.getOrDefault(progress, "");
      for (boolean atEnd : List.of(true, false)) {
        for (Progress way : waysOn(progress, second, atEnd)) {
          if (way.earlier().contains(DONE) && way.later().contains(DONE)) {
            return Optional.of(text);
          } else if (!atEnd) {
            alphabet.letters().forEach(letter -> read(way, text, letter));
          }
        }
      }
    }
    return Optional.empty();
  }

  /** All that can happen before the next letter, with and without handing over. */
  private List<Progress> waysOn(Progress from, List<Integer> right, boolean atEnd) {
    List<Integer> left = follow(from.left(), from.atStart(), atEnd);
    List<Integer> earlier = follow(from.earlier(), from.atStart(), atEnd);
    List<Integer> later = follow(from.later(), from.atStart(), atEnd);
    Progress stays = new Progress(false, left, earlier, later);
    int done = left.indexOf(DONE);
    if (done < 0) {
      return List.of(stays);
    }
    List<Integer> takingOver = follow(right, from.atStart(), atEnd);
    if (!left.contains(EARLIER)) {
      List<Integer> marked = new ArrayList<>(left);
      marked.set(done, EARLIER);
      return List.of(stays, new Progress(false, marked, takingOver, List.of()));
    }
    return disputed(left).contains(DONE)
        ? List.of(stays, new Progress(false, List.of(), earlier, takingOver))
        : List.of(stays);
  }

  /** The states from which a later way would be tried in the wrong order for the appetite. */
  private List<Integer> disputed(List<Integer> left) {
    int mark = left.indexOf(EARLIER);
    return appetite == Appetite.LONGEST
        ? left.subList(mark + 1, left.size())
        : left.subList(0, mark);
  }

  private void read(Progress from, String text, String letter) {
    List<Integer> left = after(from.left(), letter);
    List<Integer> earlier = after(from.earlier(), letter);
    List<Integer> later = after(from.later(), letter);
    boolean isAlive =
        left.contains(EARLIER)
            ? !earlier.isEmpty() && !disputed(left).isEmpty()
            : !left.isEmpty() || (!earlier.isEmpty() && !later.isEmpty());
    if (isAlive) {
      reach(new Progress(false, left, earlier, later), text + letter);
    }
  }

  private void reach(Progress progress, String text) {
    if (texts.putIfAbsent(progress, text) == null) {
      pending.add(progress);
    }
  }

  private List<Integer> after(List<Integer> from, String letter) {
    work += from.size();
    require(work <= MOST_WORK);
    Set<Integer> next = new LinkedHashSet<>();
    for (int state : from) {
      if (state == EARLIER) {
        next.add(state);
      } else if (states.get(state).test() instanceof Symbol symbol
          && alphabet.matches(symbol, letter)) {
        next.addAll(states.get(state).next());
      }
    }
    return List.copyOf(next);
  }

  /** The states that are reached without reading a letter, in the order tried. */
  private List<Integer> follow(List<Integer> from, boolean atStart, boolean atEnd) {
    Set<Integer> seen = new LinkedHashSet<>();
    for (Deque<Integer> stack = new ArrayDeque<>(from); !stack.isEmpty(); ) {
      State state = states.get(stack.element());
      RegexTree test = state.test();
      if (seen.add(stack.pop())
          && (test == null || (test == Anchor.START ? atStart : test == Anchor.END && atEnd))) {
        for (int way = state.next().size() - 1; way >= 0; way--) {
          stack.push(state.next().get(way));
        }
      }
    }
    return List.copyOf(seen);
  }

  /** Adds the states of a part that leads on to {@code next}, and gives the first. */
  private int compile(RegexTree part, int next) {
    if (part instanceof Symbol || part instanceof Anchor) {
      return add(part, List.of(next));
    } else if (part instanceof Choice choice) {
      return add(null, choice.branches().stream().map(each -> compile(each, next)).toList());
    } else if (part instanceof Repeat repeat) {
      return compileRepeat(repeat, next);
    }
    int start = next;
    for (int item = part.children().size() - 1; item >= 0; item--) {
      start = compile(part.children().get(item), start);
    }
    return start;
  }

  private int compileRepeat(Repeat repeat, int next) {
    boolean loops = repeat.most() == RegexTree.UNBOUNDED;
    int start = next;
    for (int optional = loops ? 1 : repeat.most() - repeat.least(); optional > 0; optional--) {
      int fork = add(null, List.of());
      int more = compile(repeat.body(), loops ? fork : start);
      states.set(
          fork, new State(null, repeat.isLazy() ? List.of(next, more) : List.of(more, next)));
      start = fork;
    }
    for (int copy = 0; copy < repeat.least(); copy++) {
      start = compile(repeat.body(), start);
    }
    return start;
  }

  private int add(@Nullable RegexTree test, List<Integer> next) {
    require(states.size() < MOST_STATES);
    states.add(new State(test, next));
    return states.size() - 1;
  }

  private static void require(boolean isWithinLimits) {
    if (!isWithinLimits) {
      throw MismatchException.unsupported(
          "this regular expression is too intricate to extract or replace with");
    }
  }
}
