package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.errors.Spelling;
import dev.consort.sql.tree.Identifier;
import dev.consort.sql.tree.Located;
import dev.consort.sql.tree.SqlExpression;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names that one {@code FROM} clause offers.
 *
 * @param columns what an unqualified name and {@code *} see, where {@code USING} merges two into
 *     one
 * @param usable false for the columns that grouping has hidden from subqueries
 */
record FromScope(
    @Nullable FromScope outer, List<Range> ranges, List<Named> columns, Predicate<Expr> usable) {
  static final FromScope EMPTY = new FromScope(null, List.of(), List.of(), column -> true);

  /**
   * A table or subquery under its name or alias.
   *
   * @param primaryKey gives the values of its columns, if any. A query must read the project's SQL
   *     for that
   */
  record Range(String name, List<Named> columns, Located node, Supplier<List<Expr>> primaryKey) {
    /** Those of its columns that a name or a star may stand for. */
    Stream<Named> meantBy(Identifier mention) {
      String table = name.substring(name.indexOf('.') + 1);
      List<String> qualifiers = mention.qualifiers();
      boolean isOwn =
          qualifiers.isEmpty() || qualifiers.get(qualifiers.size() - 1).equalsIgnoreCase(table);
      boolean isWhole =
          mention.last().equals("*")
              || (mention.isSimple()
                  && mention.last().equalsIgnoreCase(table)
                  && columns.stream().noneMatch(column -> column.isCalled(table)));
      return columns.stream().filter(it -> isOwn && (isWhole || it.isCalled(mention.last())));
    }
  }

  static FromScope of(List<Range> ranges, List<Named> columns) {
    return new FromScope(null, ranges, columns, EMPTY.usable);
  }

  static FromScope ofTable(Identifier name, List<Named> columns) {
    return ofTable(name, columns, List::of);
  }

  static FromScope ofTable(Identifier name, List<Named> columns, Supplier<List<Expr>> primaryKey) {
    return of(List.of(new Range(tableName(name.parts()), columns, name, primaryKey)), columns);
  }

  FromScope within(FromScope enclosing) {
    return new FromScope(enclosing, ranges, columns, usable);
  }

  FromScope restrictedTo(Predicate<Expr> allowed) {
    return new FromScope(outer, ranges, columns, usable.and(allowed));
  }

  /** The same names. Each use of one adds how many queries further out it was found. */
  FromScope noting(Set<Integer> levels, int level) {
    Predicate<Expr> noted =
        column -> {
          levels.add(level);
          return true;
        };
    FromScope enclosing = outer == null ? null : outer.noting(levels, level + 1);
    return new FromScope(enclosing, ranges, columns, usable.and(noted));
  }

  /** The ranges and columns of both. */
  FromScope beside(FromScope right, Environment environment) {
    for (Range range : right.ranges) {
      if (!range.name.isEmpty() && range(range.name).isPresent()) {
        throw environment
            .problem(Category.NAME, "`" + range.name + "` appears twice in FROM", range.node)
            .withHelp("give one of them an alias")
            .exception();
      }
    }
    return of(
        Stream.concat(ranges.stream(), right.ranges.stream()).toList(),
        Stream.concat(columns.stream(), right.columns.stream()).toList());
  }

  boolean hasColumn(String name) {
    return columns.stream().anyMatch(column -> column.isCalled(name));
  }

  /** The column that a name means in the innermost scope that has it. */
  Optional<Named> find(Identifier name, Environment environment) {
    String last = name.last();
    if (!name.isSimple() && range(qualifier(name)).isEmpty()) {
      return outer == null ? Optional.empty() : outer.find(name, environment);
    }
    List<Named> found = candidates(name).stream().filter(column -> column.isCalled(last)).toList();
    if (found.size() > 1) {
      throw environment
          .problem(Category.NAME, "the column `" + last + "` is ambiguous", name)
          .coded(Problem.Code.AMBIGUOUS_COLUMN)
          .withHelp(name.isSimple() && ranges.size() > 1 ? "put its table's name before it" : "")
          .exception();
    }
    if (found.isEmpty()) {
      return outer == null || !name.isSimple() ? Optional.empty() : outer.find(name, environment);
    }
    if (!usable.test(found.get(0).value())) {
      throw Aggregation.ungrouped(name, environment);
    }
    return Optional.of(found.get(0));
  }

  /** Whether a name is that of a table with columns of its own, and of no column. */
  boolean namesRow(Identifier name, Environment environment) {
    return name.isSimple()
        && find(name, environment).isEmpty()
        && soleValue(name).isEmpty()
        && scopes().anyMatch(scope -> scope.range(name.last()).isPresent());
  }

  /** A function's alias also stands for its one value. */
  Optional<Expr> soleValue(Identifier name) {
    return scopes()
        .flatMap(scope -> scope.range(name.toString()).stream())
        .findFirst()
        .filter(
            range ->
                range.node() instanceof SqlExpression.FunctionCall && range.columns().size() == 1)
        .map(range -> range.columns().get(0).value());
  }

  /** What {@code *} or {@code name.*} stands for. */
  List<Named> expand(Identifier star, Environment environment) {
    if (star.isSimple() && ranges.isEmpty()) {
      throw environment.invalid("`*` needs a FROM clause", star);
    }
    FromScope owner =
        scopes()
            .filter(scope -> !scope.candidates(star).isEmpty())
            .findFirst()
            .orElseThrow(() -> unknown(star, environment));
    List<Named> found = owner.candidates(star);
    if (!Named.values(found).stream().allMatch(owner.usable)) {
      throw Aggregation.ungrouped(star, environment);
    }
    return found;
  }

  ConsortException unknown(Identifier name, Environment environment) {
    String last = name.last();
    List<String> known =
        scopes().flatMap(it -> it.candidates(name).stream()).map(Named::name).toList();
    List<String> tables = scopes().flatMap(it -> it.ranges.stream()).map(Range::name).toList();
    if (name.isSimple() && tables.contains(last)) {
      return environment.unsupported("a whole row as a value", name);
    }
    boolean table = !name.isSimple() && known.isEmpty();
    String message =
        table ? "FROM has no table `" + qualifier(name) + "`" : "unknown column `" + name + "`";
    return environment
        .problem(Category.NAME, message, name)
        .coded(table ? Problem.Code.GENERAL : Problem.Code.UNKNOWN_COLUMN)
        .withHelp(Spelling.didYouMean(table ? qualifier(name) : last, table ? tables : known))
        .exception();
  }

  private Stream<FromScope> scopes() {
    return outer == null ? Stream.of(this) : Stream.concat(Stream.of(this), outer.scopes());
  }

  private List<Named> candidates(Identifier name) {
    return name.isSimple() ? columns : range(qualifier(name)).map(Range::columns).orElse(List.of());
  }

  /** A peer's {@code alice.species} also answers to {@code species}. */
  private Optional<Range> range(String name) {
    List<Range> shortened =
        ranges.stream()
            .filter(it -> it.name.substring(it.name.indexOf('.') + 1).equalsIgnoreCase(name))
            .toList();
    return ranges.stream()
        .filter(range -> range.name.equalsIgnoreCase(name))
        .findFirst()
        .or(() -> shortened.size() == 1 ? Optional.of(shortened.get(0)) : Optional.empty());
  }

  private static String qualifier(Identifier name) {
    return tableName(name.qualifiers());
  }

  /** The schema {@code public} is the project itself. */
  static String tableName(List<String> parts) {
    boolean inPublic = parts.size() > 1 && parts.get(0).equals("public");
    return String.join(".", parts.subList(inPublic ? 1 : 0, parts.size()));
  }
}
