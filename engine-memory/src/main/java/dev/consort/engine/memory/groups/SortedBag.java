package dev.consort.engine.memory.groups;

import java.util.AbstractList;
import java.util.Comparator;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Values in order, with their copies. Adding, removing and reading by position each take a
 * logarithm: it is a treap whose nodes count what lies below them.
 */
final class SortedBag extends AbstractList<Object> {
  private static final class Branch {
    final Object value;
    final int priority = ThreadLocalRandom.current().nextInt();
    int copies;
    int size;
    @Nullable Branch left;
    @Nullable Branch right;

    Branch(Object value, int copies) {
      this.value = value;
      this.copies = copies;
      this.size = copies;
    }

    Branch counted() {
      size = sizeOf(left) + copies + sizeOf(right);
      return this;
    }
  }

  private final Comparator<Object> order;
  private @Nullable Branch root;

  SortedBag(Comparator<Object> order) {
    this.order = order;
  }

  private static int sizeOf(@Nullable Branch branch) {
    return branch == null ? 0 : branch.size;
  }

  @Override
  public int size() {
    return sizeOf(root);
  }

  @Override
  public Object get(int index) {
    Branch branch = Objects.requireNonNull(root);
    for (int rest = index; ; ) {
      int before = sizeOf(branch.left);
      if (rest < before) {
        branch = Objects.requireNonNull(branch.left);
      } else if (rest < before + branch.copies) {
        return branch.value;
      } else {
        rest -= before + branch.copies;
        branch = Objects.requireNonNull(branch.right);
      }
    }
  }

  /** Adds so many copies, or removes them if the number is negative. */
  void change(Object value, int copies) {
    root = change(root, value, copies);
  }

  private @Nullable Branch change(@Nullable Branch branch, Object value, int copies) {
    if (branch == null) {
      return new Branch(value, copies);
    }
    int side = order.compare(value, branch.value);
    if (side == 0) {
      branch.copies += copies;
      return branch.copies == 0 ? join(branch.left, branch.right) : branch.counted();
    }
    Branch child = change(side < 0 ? branch.left : branch.right, value, copies);
    boolean rises = child != null && child.priority > branch.priority;
    if (side < 0) {
      branch.left = child != null && rises ? child.right : child;
    } else {
      branch.right = child != null && rises ? child.left : child;
    }
    branch.counted();
    if (child == null || !rises) {
      return branch;
    } else if (side < 0) {
      child.right = branch;
    } else {
      child.left = branch;
    }
    return child.counted();
  }

  private static @Nullable Branch join(@Nullable Branch left, @Nullable Branch right) {
    if (left == null || right == null) {
      return left == null ? right : left;
    }
    if (left.priority > right.priority) {
      left.right = join(left.right, right);
      return left.counted();
    }
    right.left = join(left, right.left);
    return right.counted();
  }
}
