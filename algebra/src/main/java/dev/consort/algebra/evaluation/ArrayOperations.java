package dev.consort.algebra.evaluation;

import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.values.ArrayValue;
import dev.consort.algebra.values.Domain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions of arrays. Positions count from 1, and elements are compared as they print. */
final class ArrayOperations {
  private static final Type TEXTS = Type.TEXT.array();

  private ArrayOperations() {}

  static <R> Scalar<R> of(CompiledCall<R> call) {
    Scalar<R>[] arguments = call.all();
    return row -> {
      List<@Nullable Object> elements = new ArrayList<>(arguments.length);
      for (Scalar<R> argument : arguments) {
        elements.add(argument.of(row));
      }
      return new ArrayValue(call.type(), elements);
    };
  }

  static @Nullable Object element(ArrayValue array, long position) {
    return position >= 1 && position <= array.size() ? array.get((int) position - 1) : null;
  }

  static ArrayValue slice(ArrayValue array, long first, long last) {
    long start = Math.max(first, 1) - 1;
    long end = Math.min(last, array.size());
    return new ArrayValue(
        array.type(), start < end ? array.subList((int) start, (int) end) : List.of());
  }

  /** A null counts as an empty array, unless both are null. */
  static <R> Scalar<R> concat(CompiledCall<R> call) {
    return row -> {
      Object left = call.argument(0).of(row);
      Object right = call.argument(1).of(row);
      if (left instanceof ArrayValue first && right instanceof ArrayValue second) {
        List<@Nullable Object> both = new ArrayList<>(first);
        both.addAll(second);
        return new ArrayValue(call.type(), both);
      }
      return left == null ? right : left;
    };
  }

  static @Nullable Long position(ArrayValue array, @Nullable Object value) {
    long index = array.indexOf(value);
    return index < 0 ? null : index + 1;
  }

  static ArrayValue positions(ArrayValue array, @Nullable Object value) {
    return new ArrayValue(
        Type.INT.array(),
        IntStream.range(0, array.size())
            .filter(index -> Objects.equals(array.get(index), value))
            .mapToObj(index -> index + 1L)
            .toList());
  }

  static <R> Scalar<R> replace(CompiledCall<R> call) {
    return row -> {
      Object array = call.argument(0).of(row);
      Object old = call.argument(1).of(row);
      Object fresh = call.argument(2).of(row);
      if (array == null) {
        return null;
      }
      List<@Nullable Object> elements = new ArrayList<>((ArrayValue) array);
      Collections.replaceAll(elements, old, fresh);
      return new ArrayValue(call.type(), elements);
    };
  }

  static ArrayValue without(ArrayValue array, @Nullable Object value) {
    List<@Nullable Object> kept = new ArrayList<>(array);
    kept.removeIf(element -> Objects.equals(element, value));
    return new ArrayValue(array.type(), kept);
  }

  /** A null is in no array. */
  static boolean contains(ArrayValue whole, ArrayValue part) {
    return !part.contains(null) && new HashSet<>(whole).containsAll(part);
  }

  static boolean overlap(ArrayValue left, ArrayValue right) {
    Set<@Nullable Object> members = new HashSet<>(left);
    members.remove(null);
    return right.stream().anyMatch(members::contains);
  }

  static ArrayValue sorted(ArrayValue array, boolean descending) {
    Comparator<@Nullable Object> ascending =
        Comparator.nullsLast(Domain.of(array.type().element()));
    List<@Nullable Object> sorted = new ArrayList<>(array);
    sorted.sort(descending ? ascending.reversed() : ascending);
    return new ArrayValue(array.type(), sorted);
  }

  static @Nullable Object mostFrequent(ArrayValue array) {
    Map<Object, Integer> counts = new LinkedHashMap<>();
    for (Object element : array) {
      if (element != null) {
        counts.merge(element, 1, Integer::sum);
      }
    }
    return counts.entrySet().stream()
        .reduce((best, next) -> next.getValue() > best.getValue() ? next : best)
        .map(Map.Entry::getKey)
        .orElse(null);
  }

  /** A null is left out, or written as the third argument if there is one. */
  static <R> Scalar<R> joined(CompiledCall<R> call) {
    return call.size() == 2
        ? call.binary((ArrayValue texts, String separator) -> joined(texts, separator, null))
        : call.ternary(
            (ArrayValue texts, String separator, String ofNull) ->
                joined(texts, separator, ofNull));
  }

  private static String joined(ArrayValue texts, String separator, @Nullable String ofNull) {
    var joined = new StringJoiner(separator);
    for (Object text : texts) {
      if (text != null || ofNull != null) {
        joined.add(text == null ? ofNull : (String) text);
      }
    }
    return joined.toString();
  }

  /** With no separator, each character is a piece. */
  static ArrayValue split(String text, @Nullable String separator) {
    return new ArrayValue(
        TEXTS,
        text.isEmpty() || separator == null
            ? text.codePoints().mapToObj(Character::toString).toList()
            : TextOperations.pieces(text, separator));
  }

  /** See {@link Function#ARRAY_LINES}. */
  static <R> Scalar<R> lines(CompiledCall<R> call) {
    Scalar<R>[] arguments = call.all();
    List<Domain> domains =
        call.call().arguments().stream().map(each -> Domain.of(each.type().element())).toList();
    return row -> {
      List<List<?>> arrays = new ArrayList<>();
      for (Scalar<R> argument : arguments) {
        arrays.add(argument.of(row) instanceof ArrayValue array ? array : List.of());
      }
      int longest = arrays.stream().mapToInt(List::size).max().orElse(0);
      var lines = new StringBuilder();
      for (int index = 0; index < longest; index++) {
        lines.append(index == 0 ? "" : "\n").append(index + 1);
        for (int field = 0; field < arrays.size(); field++) {
          Object value = index < arrays.get(field).size() ? arrays.get(field).get(index) : null;
          lines
              .append('\t')
              .append(value == null ? "\\0" : escaped(domains.get(field).exactText(value)));
        }
      }
      return longest == 0 ? null : lines.toString();
    };
  }

  private static String escaped(String text) {
    return text.replace("\\", "\\b").replace("\t", "\\t").replace("\n", "\\n");
  }
}
