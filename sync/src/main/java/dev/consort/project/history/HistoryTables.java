package dev.consort.project.history;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Digests;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.engine.Transaction;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.StoredJson;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Holds the {@link Piece}s, in one table for each list of types. A row has its values, its piece's
 * serial and its weight. The rows of a large change thus never leave the database. A very large one
 * may have a table of its own, without the serial.
 */
public final class HistoryTables {
  private static final String LISTED = "history/table/";
  private static final Table SERIALS = new Table(LinkLog.TABLE, "serials");
  private static final int NAME_DIGITS = 16;

  private final Transaction transaction;

  HistoryTables(Transaction transaction) {
    this.transaction = transaction;
  }

  /** Every table of the history, with its types, for whoever copies a project. */
  public static Map<String, List<Type>> all(Catalog catalog) {
    return new HistoryTables(catalog.transaction()).all();
  }

  static String spell(Type type) {
    return type.encoded();
  }

  /** Makes sure that there is such a table. */
  void require(String name, List<Type> types) {
    if (transaction.entry(LISTED + name).isEmpty()) {
      transaction.run(
          List.of(
              new Step.Compute(Table.fresh(name), Query.copies(types, List.of())),
              new Step.Replace(Table.rows(name), Table.fresh(name))));
      list(name, types);
    }
  }

  /** The same for the table of a piece. */
  void require(Piece piece) {
    require(name(piece.types()), stored(piece.types()));
  }

  /** Gives a piece a table of its own, if the engine can do so without copying the change. */
  boolean tryShare(Piece piece, Table change) {
    boolean isShared =
        transaction.tryShare(change, piece.types().size(), Table.rows(ownName(piece)));
    if (isShared) {
      list(ownName(piece), Stream.concat(piece.types().stream(), Stream.of(Type.INT)).toList());
    }
    return isShared;
  }

  /** Copies a table of rows whose tallies are their weights. */
  void add(Piece piece, Table change) {
    List<Type> stored = stored(piece.types());
    Term rows =
        Term.copying(Atom.scan(change), piece.types())
            .giving(Expr.of(piece.serial()))
            .giving(Expr.Field.tally(0));
    transaction.run(
        List.of(
            new Step.Append(Table.rows(name(piece.types())), Query.copies(stored, List.of(rows)))));
  }

  /**
   * The rows of some pieces of one shape, each ending in its weight. It holds until the next call.
   */
  List<Term> rowsOf(List<Piece> pieces, List<Type> types) {
    List<Term> terms = new ArrayList<>();
    List<Long> serials = new ArrayList<>();
    Set<String> listed = listed(pieces);
    for (Piece piece : pieces) {
      if (listed.contains(LISTED + ownName(piece))) {
        terms.add(
            Term.copying(Atom.scan(ownName(piece)), types)
                .giving(new Expr.Field(0, types.size(), Type.INT)));
      } else {
        serials.add(piece.serial());
      }
    }
    if (!serials.isEmpty()) {
      terms.add(
          Term.copying(Atom.scan(name(types)), types)
              .joining(Atom.scan(SERIALS))
              .where(among(types.size(), serials))
              .giving(new Expr.Field(0, types.size() + 1, Type.INT)));
    }
    return terms;
  }

  void remove(Collection<Piece> pieces) {
    Map<List<Type>, List<Long>> byShape = new LinkedHashMap<>();
    Set<String> listed = listed(pieces);
    for (Piece piece : pieces) {
      if (listed.contains(LISTED + ownName(piece))) {
        transaction.run(List.of(new Step.Drop(Table.rows(ownName(piece)))));
        transaction.store(Map.of(LISTED + ownName(piece), ""));
      } else {
        byShape.computeIfAbsent(piece.types(), unused -> new ArrayList<>()).add(piece.serial());
      }
    }
    byShape.forEach((types, serials) -> remove(name(types), types.size(), serials));
  }

  /** Removes the rows that have one of some numbers in a column. */
  void remove(String table, int column, List<Long> numbers) {
    transaction.run(
        List.of(new Step.Remove(Table.rows(table), SERIALS, List.of(among(column, numbers)))));
  }

  void dropAll() {
    transaction.run(
        all().keySet().stream().<Step>map(name -> new Step.Drop(Table.rows(name))).toList());
  }

  private void list(String name, List<Type> types) {
    transaction.store(
        Map.of(LISTED + name, StoredJson.write(types.stream().map(HistoryTables::spell).toList())));
  }

  private Set<String> listed(Collection<Piece> pieces) {
    return pieces.isEmpty() ? Set.of() : transaction.entries(LISTED).keySet();
  }

  private Map<String, List<Type>> all() {
    Map<String, List<Type>> tables = new TreeMap<>();
    transaction
        .entries(LISTED)
        .forEach(
            (key, text) ->
                tables.put(
                    key.substring(LISTED.length()),
                    StoredJson.read(text, json -> json.list(type -> Type.parse(type.text())))));
    return tables;
  }

  /** Loads the numbers, and equates them as atom 1 with a column of atom 0. */
  private Expr among(int column, List<Long> numbers) {
    transaction.run(List.of(new Step.Drop(SERIALS)));
    transaction.load(
        SERIALS,
        List.of(Type.INT),
        sink -> numbers.forEach(number -> sink.accept(new Object[] {number})));
    return Expr.test(
        Function.EQUAL, new Expr.Field(0, column, Type.INT), new Expr.Field(1, 0, Type.INT));
  }

  private static String name(List<Type> types) {
    String shape = types.stream().map(HistoryTables::spell).collect(Collectors.joining(" "));
    return LinkLog.TABLE + "_" + Digests.of(shape).substring(0, NAME_DIGITS);
  }

  private static String ownName(Piece piece) {
    return LinkLog.TABLE + "_piece" + piece.serial();
  }

  private static List<Type> stored(List<Type> types) {
    return Stream.concat(types.stream(), Stream.of(Type.INT, Type.INT)).toList();
  }
}
