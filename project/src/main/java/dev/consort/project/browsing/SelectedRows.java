package dev.consort.project.browsing;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Column;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.values.Domain;
import dev.consort.formats.Printable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns a {@link Selection} of one relation into conditions and an order. */
final class SelectedRows {
  private static final int MOST_WORDS = 20;
  private static final Pattern SPACE = Pattern.compile("(?U)\\s+");
  private static final Pattern PART_OF_NUMBER = Pattern.compile("[-.0-9]+");
  private static final Pattern END_OF_WHOLE_FLOAT = Pattern.compile("-?[0-9]*[.]0?");
  private static final Pattern FLOAT = Pattern.compile("-?[0-9]*[.][0-9]+([eE]-?[0-9]+)?");

  private final Relation relation;
  private final Selection selection;
  private final Term all;

  SelectedRows(Relation relation, Selection selection) {
    this.relation = relation;
    this.selection = selection;
    this.all = Term.copying(Atom.scan(relation.node()), relation.storedTypes());
  }

  Term term() {
    List<Expr> hidden = all.head().subList(relation.columns().size(), all.head().size());
    return all.where(selection.filters().stream().flatMap(this::passing).toList())
        .where(words().stream().map(this::anyHolds).toList())
        .where(
            selection.isCertain() ? hidden.stream().map(SelectedRows::isNull).toList() : List.of());
  }

  /** An order in which only equal rows tie. Nulls come last in both directions. */
  List<SortKey> order() {
    String sort = selection.sort();
    boolean descends = sort.startsWith("-") && find(sort).isEmpty();
    return SortKey.total(
        sort.isEmpty()
            ? List.of()
            : List.of(new SortKey(column(sort.substring(descends ? 1 : 0)), descends, false)),
        all.head().size());
  }

  static Expr isNull(Expr field) {
    return Expr.test(Function.IS_NULL, field);
  }

  private Stream<Expr> passing(Selection.Filter filter) {
    int column = column(filter.column());
    String text = filter.value();
    if (text == null) {
      // An unknown is stored as a null beside its name.
      return relation.withHidden(List.of(column)).stream()
          .map(all.head()::get)
          .map(SelectedRows::isNull);
    }
    Expr field = all.head().get(column);
    refuseZero(text, "a filter");
    if (!field.type().hasEquality()) {
      return Stream.of(Functions.call("=", Functions.cast(field, Type.TEXT), Expr.of(text)));
    }
    Object value = read(text, relation.columns().get(column));
    boolean isRounded =
        value instanceof BigDecimal decimal && decimal.compareTo(new BigDecimal(text.strip())) != 0;
    return Stream.of(
        isRounded
            ? Expr.of(false)
            : Functions.call("=", field, new Expr.Literal(value, field.type())));
  }

  private static Object read(String text, Column column) {
    try {
      return Domain.of(column.type()).parse(text);
    } catch (ConsortException misfit) {
      throw Problem.of(
              Problem.Category.INPUT,
              "%s does not fit column `%s`, which is %s"
                  .formatted(Printable.excerpt(text), column.name(), column.typeName()))
          .exception();
    }
  }

  private List<String> words() {
    refuseZero(selection.search(), "a search");
    List<String> words =
        SPACE.splitAsStream(selection.search()).filter(word -> !word.isEmpty()).toList();
    if (words.size() > MOST_WORDS) {
      throw Problem.of(Problem.Category.LIMIT, "a search has at most " + MOST_WORDS + " words")
          .exception();
    }
    return words;
  }

  private static void refuseZero(String text, String what) {
    if (text.indexOf(0) >= 0) {
      throw Problem.of(Problem.Category.INPUT, what + " cannot hold the character U+0000")
          .exception();
    }
  }

  private Expr anyHolds(String word) {
    List<Expr> ways = new ArrayList<>();
    for (Expr field : all.head()) {
      Expr text = Functions.cast(field, Type.TEXT);
      if (!field.type().equals(Type.INT) && !field.type().isDecimal()) {
        ways.add(holds(text, word));
      } else if (PART_OF_NUMBER.matcher(word).matches()) {
        ways.add(contains(text, Expr.of(word)));
      }
      if (field.type().equals(Type.FLOAT)) {
        addFloatAsShown(field, word, ways);
      } else if (field.type().equals(Type.REAL)) {
        addFloatAsShown(Functions.cast(text, Type.FLOAT), word, ways);
      }
    }
    return ways.isEmpty() ? Expr.of(false) : Functions.call("or", ways);
  }

  /** A cast gives {@code 12} and {@code 1e+300} where output has {@code 12.0} and 1.0E300. */
  private static void addFloatAsShown(Expr field, String word, List<Expr> ways) {
    if (END_OF_WHOLE_FLOAT.matcher(word).matches()) {
      Expr text = Functions.cast(field, Type.TEXT);
      Expr isWhole = Expr.test(Function.EQUAL, field, Functions.call("floor", field));
      Expr isSmall = Expr.test(Function.LESS, Functions.call("abs", field), floating(1e15));
      Expr isFound = holds(Functions.call("||", text, Expr.of(".0")), word);
      ways.add(Functions.call("and", isWhole, isSmall, isFound));
    }
    if (FLOAT.matcher(word).matches()) {
      ways.add(Expr.test(Function.EQUAL, field, floating(Double.parseDouble(word))));
    }
  }

  private static Expr floating(double number) {
    return new Expr.Literal(number + 0.0, Type.FLOAT);
  }

  private static Expr holds(Expr text, String word) {
    return contains(Functions.call("lower", text), Functions.call("lower", Expr.of(word)));
  }

  private static Expr contains(Expr text, Expr part) {
    return Expr.test(Function.GREATER, Functions.call("strpos", text, part), Expr.of(0));
  }

  private int column(String name) {
    List<String> names = relation.columns().stream().map(Column::name).toList();
    return find(name)
        .orElseThrow(
            () ->
                Problem.of(
                        Problem.Category.INPUT,
                        "`" + relation.name() + "` has no column `" + name + "`")
                    .withHelp(
                        Spelling.didYouMean(name, names, "it has " + String.join(", ", names)))
                    .exception());
  }

  private OptionalInt find(String name) {
    return IntStream.range(0, relation.columns().size())
        .filter(column -> relation.columns().get(column).name().equalsIgnoreCase(name))
        .findFirst();
  }
}
