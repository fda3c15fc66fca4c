package dev.consort.algebra.functions;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The definitions, by name. Each takes a new process over a tenth of a millisecond to link, so a
 * family of them is defined only when the earlier ones lack a name.
 */
final class FunctionTable {
  static final int MANY = Integer.MAX_VALUE;

  /** Builds a call's expression. */
  interface Definition {
    Expr resolve(CallArguments call);
  }

  private record Entry(int fewest, int most, Definition definition) {}

  private final TreeMap<String, Entry> entries = new TreeMap<>();
  private final Iterator<Consumer<FunctionTable>> families;

  FunctionTable(List<Consumer<FunctionTable>> families) {
    this.families = families.iterator();
  }

  /** Defines each of the comma-separated names. */
  void add(String names, int fewest, int most, Definition definition) {
    for (String name : names.split(", ", -1)) {
      if (entries.put(name, new Entry(fewest, most, definition)) != null) {
        throw new IllegalStateException(name + " is defined twice");
      }
    }
  }

  /** Defines a function that has one signature. */
  void add(String names, Function function, Type result, Type... parameters) {
    add(names, parameters.length, parameters.length, call -> call.to(function, result, parameters));
  }

  /** Defines {@code negation} as the opposite of a test that is already defined. */
  void addNegation(String negation, String test) {
    Entry entry = Objects.requireNonNull(entries.get(test));
    add(
        negation,
        entry.fewest(),
        entry.most(),
        call -> Expr.test(Function.NOT, entry.definition().resolve(call)));
  }

  synchronized SortedSet<String> names() {
    families.forEachRemaining(family -> family.accept(this));
    return Collections.unmodifiableSortedSet(entries.navigableKeySet());
  }

  boolean has(String name) {
    return find(name) != null;
  }

  private synchronized @Nullable Entry find(String name) {
    while (!entries.containsKey(name) && families.hasNext()) {
      families.next().accept(this);
    }
    return entries.get(name);
  }

  Expr resolve(CallArguments call) {
    Entry entry = find(call.name());
    if (entry == null) {
      throw new MismatchException(
          Problem.Category.NAME,
          Problem.Code.UNKNOWN_FUNCTION,
          "unknown function `" + call.name() + "`");
    }
    if (call.size() < entry.fewest() || call.size() > entry.most()) {
      String range =
          entry.most() == MANY
              ? "at least " + entry.fewest()
              : entry.fewest() + (entry.most() > entry.fewest() ? " to " + entry.most() : "");
      throw new MismatchException(
          Problem.Category.ARITY,
          "`%s` takes %s argument%s, not %d"
              .formatted(call.name(), range, range.matches("(.* )?1") ? "" : "s", call.size()));
    }
    return entry.definition().resolve(call);
  }
}
