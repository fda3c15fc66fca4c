package dev.consort.algebra.functions;

import dev.consort.algebra.ExpressionText;
import dev.consort.algebra.functions.RegexTree.Appetite;
import dev.consort.algebra.functions.RegexTree.Choice;
import dev.consort.algebra.functions.RegexTree.Group;
import dev.consort.algebra.functions.RegexTree.Repeat;
import dev.consort.algebra.functions.RegexTree.Sequence;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Refuses a pattern of which engines could take different parts of one text. PostgreSQL settles the
 * whole match, and then each part from the left, as the longest or the shortest that can be. Other
 * engines take what they come to first. They agree if they do at each {@link RegexBoundary}.
 *
 * @param used the groups whose texts are part of the result
 */
record RegexAgreement(String written, RegexAlphabet alphabet, Set<Integer> used) {
  private static final RegexTree REST_OF_TEXT =
      new Repeat(RegexAlphabet.ANY, 0, RegexTree.UNBOUNDED, Optional.empty());

  void require(RegexTree whole) {
    if (whole
        .parts()
        .anyMatch(
            part ->
                part instanceof Repeat repeat
                    && repeat.most() > 1
                    && repeat.body().canBeEmpty(true))) {
      throw refusal("where it repeats a part that can match nothing");
    }
    boundary(whole, REST_OF_TEXT);
    within(whole);
  }

  /** Given the text that a part matched, its groups must follow. */
  private void within(RegexTree part) {
    if (!holdsUsedGroup(part)) {
      return;
    } else if (part instanceof Sequence sequence) {
      boundaries(sequence.items());
    } else if (part instanceof Repeat repeat) {
      lastRound(repeat);
    }
    part.children().forEach(this::within);
  }

  /** PostgreSQL takes a run of items as one, if they have one appetite and no group. */
  private void boundaries(List<RegexTree> items) {
    int start = 0;
    for (int end = 1; end <= items.size(); end++) {
      if (!holdsUsedGroup(new Sequence(items.subList(start, items.size())))) {
        return;
      }
      RegexTree run = new Sequence(items.subList(start, end));
      if (run.appetites().size() > 1 || run.parts().anyMatch(Group.class::isInstance)) {
        boundary(
            new Sequence(items.subList(start, end - 1)),
            new Sequence(items.subList(end - 1, items.size())));
        boundary(items.get(end - 1), new Sequence(items.subList(end, items.size())));
        start = end;
      }
    }
  }

  /** A repeated group holds its last round, so there must be no doubt which that was. */
  private void lastRound(Repeat repeat) {
    RegexTree body = repeat.body();
    if (repeat.most() == 1) {
      if (body.canBeEmpty(true) && repeat.appetites().contains(Appetite.SHORTEST)) {
        throw refusal("where a lazy, optional group can match nothing");
      }
      return;
    }
    if (body.parts().anyMatch(part -> canSkip(part) && holdsUsedGroup(part))) {
      throw refusal("where only some rounds of a repetition fill a group");
    }
    RegexTree before = new Repeat(body, 0, RegexTree.UNBOUNDED, Optional.empty());
    for (Appetite either : Appetite.values()) {
      boundary(before, body, either);
    }
  }

  private static boolean canSkip(RegexTree part) {
    return part instanceof Choice || (part instanceof Repeat repeat && repeat.least() == 0);
  }

  /** A part without an appetite has only one length. */
  private void boundary(RegexTree left, RegexTree right) {
    left.appetites().stream().findFirst().ifPresent(first -> boundary(left, right, first));
  }

  private void boundary(RegexTree left, RegexTree right, Appetite appetite) {
    Optional<String> text = new RegexBoundary(alphabet, appetite).dispute(left, right);
    if (text.isPresent()) {
      throw refusal(
          "on text such as "
              + ExpressionText.literal(text.get())
              + ": put the longer alternative first, and do not mix lazy and greedy quantifiers");
    }
  }

  private boolean holdsUsedGroup(RegexTree part) {
    return part.parts().anyMatch(it -> it instanceof Group group && used.contains(group.number()));
  }

  private MismatchException refusal(String where) {
    return MismatchException.unsupported(
        "the regular expression \"" + written + "\" is ambiguous " + where);
  }
}
