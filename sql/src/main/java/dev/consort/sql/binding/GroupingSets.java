package dev.consort.sql.binding;

import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.groups.Grouping;
import dev.consort.sql.tree.GroupingElement;
import dev.consort.sql.tree.GroupingElement.GroupingKey;
import dev.consort.sql.tree.GroupingElement.GroupingList;
import dev.consort.sql.tree.Located;
import dev.consort.sql.tree.SqlExpression;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Spells out the sets that a {@code GROUP BY} stands for.
 *
 * @param key gives the position of a key
 */
record GroupingSets(Environment environment, ToIntFunction<SqlExpression> key) {
  private static final List<List<Integer>> TOTAL = List.of(List.of());

  List<List<Integer>> expand(@Nullable GroupingElement clause) {
    return clause == null ? TOTAL : sets(clause);
  }

  private List<List<Integer>> product(List<GroupingElement> elements) {
    List<List<Integer>> sets = TOTAL;
    for (GroupingElement element : elements) {
      sets = times(sets, sets(element), element);
    }
    return sets;
  }

  private List<List<Integer>> sets(GroupingElement element) {
    if (element instanceof GroupingKey it) {
      return List.of(List.of(key.applyAsInt(it.value())));
    }
    GroupingList list = (GroupingList) element;
    List<GroupingElement> parts = list.parts();
    return switch (list.kind()) {
      case TOGETHER -> product(parts);
      case DISTINCT -> product(parts).stream().distinct().toList();
      case SETS -> parts.stream().flatMap(part -> sets(part).stream()).toList();
      case ROLLUP -> {
        List<List<Integer>> sets = new ArrayList<>(TOTAL);
        parts.forEach(part -> sets.add(0, union(sets.get(0), sets(part).get(0))));
        yield sets;
      }
      case CUBE -> {
        List<List<Integer>> sets = TOTAL;
        for (GroupingElement part : parts) {
          sets = times(sets, List.of(sets(part).get(0), List.of()), element);
        }
        yield sets;
      }
    };
  }

  private List<List<Integer>> times(
      List<List<Integer>> left, List<List<Integer>> right, Located at) {
    if ((long) left.size() * right.size() > Grouping.MAX_SETS) {
      String message = "a query may have at most " + Grouping.MAX_SETS + " grouping sets";
      throw environment.problem(Category.LIMIT, message, at).exception();
    }
    return left.stream()
        .flatMap(first -> right.stream().map(second -> union(first, second)))
        .toList();
  }

  static List<Integer> union(List<Integer> first, List<Integer> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().sorted().toList();
  }
}
