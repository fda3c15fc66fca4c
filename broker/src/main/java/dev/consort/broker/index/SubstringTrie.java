package dev.consort.broker.index;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds which of many strings occur in a text, at a bounded cost for each of its characters. */
final class SubstringTrie {
  /** A longer string is looked for by its beginning. */
  private static final int LONGEST_KEY = 16;

  private static final SubstringTrie[] NO_BRANCHES = {};

  /** The character that leads to each branch. */
  private String labels = "";

  private SubstringTrie[] branches = NO_BRANCHES;
  private @Nullable Condition ending;

  static String key(String text) {
    return text.substring(0, Math.min(text.length(), LONGEST_KEY));
  }

  /** Files a condition under a key; null takes it out again. */
  void put(String key, @Nullable Condition condition) {
    if (key.isEmpty()) {
      ending = condition;
      return;
    }
    if (labels.indexOf(key.charAt(0)) < 0) {
      labels += key.charAt(0);
      branches = Arrays.copyOf(branches, labels.length());
      branches[branches.length - 1] = new SubstringTrie();
    }
    int index = labels.indexOf(key.charAt(0));
    SubstringTrie branch = branches[index];
    branch.put(key.substring(1), condition);
    if (branch.ending == null && branch.labels.isEmpty()) {
      labels = labels.substring(0, index) + labels.substring(index + 1);
      System.arraycopy(branches, index + 1, branches, index, labels.length() - index);
      branches = Arrays.copyOf(branches, labels.length());
    }
  }

  void scan(String text, Hits hits) {
    for (int start = 0; start < text.length(); start++) {
      SubstringTrie node = this;
      for (int i = start; i < text.length(); i++) {
        int index = node.labels.indexOf(text.charAt(i));
        if (index < 0) {
          break;
        }
        node = node.branches[index];
        if (node.ending != null) {
          hits.meet(node.ending);
        }
      }
    }
  }
}
