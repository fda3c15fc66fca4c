package dev.consort.sql;

import dev.consort.algebra.Column;
import dev.consort.algebra.Expr;
import dev.consort.algebra.TypeNames;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.MismatchException;
import dev.consort.algebra.program.Compilation;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.sql.syntax.AddedPrimaryKey;
import dev.consort.sql.syntax.SqlFileReader;
import dev.consort.sql.syntax.TableDefinition;
import dev.consort.sql.syntax.TableDefinition.WrittenColumn;
import dev.consort.sql.syntax.TableDefinition.WrittenKey;
import dev.consort.sql.tree.Identifier;
import dev.consort.sql.tree.WrittenType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The kept sources that {@code CREATE TABLE} declares, and their constraints. */
public final class CreatedTables {
  private final List<Relation> sources = new ArrayList<>();
  private final List<TableConstraint> constraints = new ArrayList<>();
  private final Set<Place> addedKeys = new HashSet<>();
  private final List<Problem> problems = new ArrayList<>();

  /** Reads some {@code .sql} files. Compiling their views reports any mistakes of syntax. */
  public CreatedTables(List<ProgramFile> files, TypeNames types) {
    for (ProgramFile file : files) {
      if (file.text().toLowerCase(Locale.ROOT).contains("table")) {
        for (var statement : SqlFileReader.read(file, new ArrayList<>())) {
          if (statement instanceof TableDefinition table) {
            add(table, types);
          } else if (statement instanceof AddedPrimaryKey key) {
            addedKeys.add(key.place());
          }
        }
      }
    }
  }

  /** One whose definition is wrong has no columns. */
  public List<Relation> sources() {
    return sources;
  }

  public List<Problem> problems() {
    return problems;
  }

  /**
   * Adds to a program, for each constraint, a node of the rows that break it, which must be empty.
   */
  public Compilation enforcedIn(Compilation compilation) {
    Program program = compilation.program();
    return new Compilation(
        TableConstraint.enforce(constraints, program, program::sourceNode), compilation.facts());
  }

  /** Where {@code ALTER TABLE} adds a primary key. */
  public Set<Place> addedKeys() {
    return addedKeys;
  }

  private void add(TableDefinition table, TypeNames types) {
    int before = problems.size();
    List<String> names = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    Map<Integer, Place> notNull = new TreeMap<>();
    for (WrittenColumn column : table.columns()) {
      if (names.contains(folded(column.name()))) {
        fault("the column `" + column.name() + "` is declared twice", column.name().place());
      }
      column.notNull().ifPresent(place -> notNull.put(names.size(), place));
      names.add(folded(column.name()));
      typed(column, types).ifPresent(columns::add);
    }
    table.keys().stream()
        .filter(WrittenKey::isPrimary)
        .skip(1)
        .forEach(key -> fault("a table has only one primary key", key.place()));
    Map<List<Integer>, Place> unique = new LinkedHashMap<>();
    for (WrittenKey key : table.keys()) {
      List<Integer> positions = positions(key, names);
      unique.putIfAbsent(positions, key.place());
      positions.stream()
          .filter(unused -> key.isPrimary())
          .forEach(position -> notNull.putIfAbsent(position, key.place()));
    }
    if (problems.size() == before) {
      unique.forEach(
          (positions, place) ->
              positions.forEach(position -> requireEquality(columns.get(position), place)));
    }
    Identifier name = table.target();
    var source =
        new Relation(
            name.last(),
            Relation.Kind.SOURCE,
            problems.size() == before ? List.copyOf(columns) : List.of(),
            List.of(),
            name.place());
    sources.add(source);
    notNull.forEach(
        (position, place) ->
            constraints.add(new TableConstraint(source, List.of(position), false, place)));
    unique.forEach(
        (positions, place) -> constraints.add(new TableConstraint(source, positions, true, place)));
  }

  private List<Integer> positions(WrittenKey key, List<String> names) {
    List<Integer> positions = new ArrayList<>();
    for (Identifier column : key.columns()) {
      int position = names.indexOf(folded(column));
      if (position < 0) {
        problems.add(
            Problem.of(Problem.Category.NAME, "unknown column `" + column + "`")
                .coded(Problem.Code.UNKNOWN_COLUMN)
                .at(column.place())
                .withHelp(Spelling.didYouMean(column.last(), names)));
      } else if (positions.contains(position)) {
        fault("the column `" + column + "` is in this key twice", column.place());
      }
      positions.add(position);
    }
    return positions;
  }

  private Optional<Column> typed(WrittenColumn column, TypeNames types) {
    WrittenType type = column.type();
    // Unlike a rule's, SQL's `int` has 32 bits.
    String name =
        type.name()
            .replaceFirst("^int(?=$|\\[)", "integer")
            .replaceFirst("^dec(imal)?(?=$|\\[)", "numeric");
    Optional<Column> typed = types.column(column.name().last(), name);
    if (typed.isEmpty()) {
      problems.add(
          Problem.of(
                  Problem.Category.UNSUPPORTED, "the type `" + type.name() + "` is not supported")
              .at(type.place())
              .withHelp(
                  name.contains("serial")
                      ? "Consort numbers no rows: write `integer` or `bigint`, and give each row its number"
                      : Spelling.didYouMean(
                          name,
                          TypeNames.BUILT_IN,
                          "the types are " + String.join(", ", TypeNames.BUILT_IN))));
    }
    return typed;
  }

  private void requireEquality(Column column, Place place) {
    try {
      Expr unused = Functions.key(Expr.nullOf(column.type()));
    } catch (MismatchException refused) {
      problems.add(
          Problem.of(Problem.Category.TYPE, String.valueOf(refused.getMessage())).at(place));
    }
  }

  private void fault(String message, Place place) {
    problems.add(Problem.of(Problem.Category.NAME, message).at(place));
  }

  private static String folded(Identifier name) {
    return name.last().toLowerCase(Locale.ROOT);
  }
}
