package dev.consort.algebra.functions;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The structure of a valid regular expression. */
sealed interface RegexTree {
  int UNBOUNDED = Integer.MAX_VALUE;

  /** How much of a text a part takes when it has the choice. */
  enum Appetite {
    LONGEST,
    SHORTEST
  }

  /** One character: itself, an escape, a bracket class or a dot. */
  record Symbol(String written) implements RegexTree {}

  enum Anchor implements RegexTree {
    START,
    END
  }

  record Sequence(List<RegexTree> items) implements RegexTree {}

  record Choice(List<RegexTree> branches) implements RegexTree {}

  record Group(int number, RegexTree body) implements RegexTree {}

  /** A quantified part. An exact count, as in <code>a{3}</code>, has no appetite of its own. */
  record Repeat(RegexTree body, int least, int most, Optional<Appetite> own) implements RegexTree {
    boolean isLazy() {
      return own.equals(Optional.of(Appetite.SHORTEST));
    }
  }

  static RegexTree parse(List<String> tokens) {
    return new Parser(tokens).choice();
  }

  default List<RegexTree> children() {
    if (this instanceof Sequence sequence) {
      return sequence.items();
    } else if (this instanceof Choice choice) {
      return choice.branches();
    } else if (this instanceof Group group) {
      return List.of(group.body());
    }
    return this instanceof Repeat repeat ? List.of(repeat.body()) : List.of();
  }

  /** This part and all within it, in written order. */
  default Stream<RegexTree> parts() {
    return Stream.concat(Stream.of(this), children().stream().flatMap(RegexTree::parts));
  }

  /** The appetites of its quantifiers and choices. In PostgreSQL the first speaks for the whole. */
  default List<Appetite> appetites() {
    return parts()
        .flatMap(
            part ->
                part instanceof Repeat repeat
                    ? repeat.own().stream()
                    : Stream.of(Appetite.LONGEST).filter(unused -> part instanceof Choice))
        .distinct()
        .toList();
  }

  /** Whether it can match no character, at the start of a text or else at its end. */
  default boolean canBeEmpty(boolean atStart) {
    if (this instanceof Symbol) {
      return false;
    } else if (this instanceof Choice) {
      return children().stream().anyMatch(branch -> branch.canBeEmpty(atStart));
    }
    return (this instanceof Repeat repeat && repeat.least() == 0)
        || ((atStart || this != Anchor.START)
            && children().stream().allMatch(child -> child.canBeEmpty(atStart)));
  }

  /** Reads tokens that are known to be well formed. */
  final class Parser {
    private final Deque<String> tokens;
    private int groups;

    private Parser(List<String> tokens) {
      this.tokens = new ArrayDeque<>(tokens);
    }

    private RegexTree choice() {
      List<RegexTree> branches = new ArrayList<>();
      do {
        List<RegexTree> items = new ArrayList<>();
        while (!tokens.isEmpty() && !tokens.element().matches("[|)]")) {
          items.add(quantified(atom(tokens.remove())));
        }
        branches.add(new Sequence(items));
      } while ("|".equals(tokens.poll()));
      return branches.size() == 1 ? branches.get(0) : new Choice(branches);
    }

    private RegexTree atom(String token) {
      return switch (token) {
        case "^" -> Anchor.START;
        case "$" -> Anchor.END;
        case "(" -> new Group(++groups, choice());
        case "(?:" -> choice();
        default -> new Symbol(token);
      };
    }

    private RegexTree quantified(RegexTree atom) {
      if (tokens.isEmpty() || !tokens.element().matches("[*+?]|\\{.+")) {
        return atom;
      }
      String quantifier = tokens.remove();
      boolean isLazy = "?".equals(tokens.peek()) && tokens.remove("?");
      String range =
          switch (quantifier) {
            case "*" -> "0,";
            case "+" -> "1,";
            case "?" -> "0,1";
            default -> quantifier.substring(1, quantifier.length() - 1);
          };
      String[] bounds = range.split(",", -1);
      String last = bounds[bounds.length - 1];
      int most = last.isEmpty() ? UNBOUNDED : Integer.parseInt(last);
      Optional<Appetite> own =
          Optional.of(isLazy ? Appetite.SHORTEST : Appetite.LONGEST)
              .filter(unused -> bounds.length > 1);
      return most == 0
          ? new Sequence(List.of())
          : new Repeat(atom, Integer.parseInt(bounds[0]), most, own);
    }
  }
}
