package dev.consort.engine.postgres;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.engine.scalars.ScalarSql;
import dev.consort.engine.sql.Select;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs the steps that add and remove rows. Stored rows are never truncated or swapped. */
final class Writing {
  private final Session session;
  private final BoundTables tables;
  private final Tuning tuning;
  private final Computing computing;
  private final ScalarSql scalars;
  private @Nullable Step previous;

  Writing(Computing computing) {
    this.session = computing.session();
    this.tables = computing.tables();
    this.tuning = computing.tuning();
    this.computing = computing;
    this.scalars = computing.dialect().scalars();
  }

  void perform(Step step) {
    if (step instanceof Step.Compute compute) {
      computing.compute(compute.target(), compute.query());
    } else if (step instanceof Step.Append append) {
      append(append.target(), append.query());
    } else if (step instanceof Step.Remove remove) {
      remove(remove);
    } else if (step instanceof Step.Take take) {
      take.apart().forEach(this::perform);
    } else if (step instanceof Step.Apply apply) {
      apply(apply.bag(), apply.change(), apply.match());
    } else if (step instanceof Step.Replace replace) {
      new Replacing(computing, this).replace(replace.target(), replace.source(), previous);
    } else if (step instanceof Step.Drop drop) {
      tables.bind(drop.table(), null);
    } else {
      throw new IllegalArgumentException("no SQL for " + step);
    }
    previous = step;
  }

  WeightSums weights(Table change) {
    BoundRows rows = tables.get(change).filter(found -> found.count() > 0).orElse(null);
    if (rows instanceof ServerTable real) {
      return real.weights(session);
    }
    return rows instanceof HeldRows held ? held.weights() : WeightSums.of(0);
  }

  private void append(Table target, Query query) {
    if (target.isScratch() && tables.find(target).isEmpty()) {
      computing.compute(target, query);
      return;
    }
    Select select = computing.select(query);
    if (select.isEmpty()
        || (tables.get(target).orElseThrow() instanceof HeldRows held
            && computing.tryAdding(target, held, query))) {
      return;
    }
    ServerTable table =
        tables
            .overlay(target, 0)
            .map(OverlaidRows::own)
            .orElseGet(() -> computing.writable(target));
    if (!copiesNarrowRows(query)) {
      tuning.admit(table, select.sql());
    }
    String insert =
        "INSERT INTO " + table.reference() + " (" + select.columns() + ") " + select.sql();
    Lookups lookups = computing.lookups(query);
    write(target, table, lookups, insert, 1);
  }

  private void remove(Step.Remove remove) {
    Optional<String> keys = tables.find(remove.keys());
    if (keys.isPresent() && tables.find(remove.target()).isPresent()) {
      ServerTable table = changing(remove.target(), remove.keys(), remove.match());
      String delete =
          "DELETE FROM "
              + table.reference()
              + " a0 USING "
              + keys.get()
              + " a1 WHERE "
              + scalars.all(remove.match());
      write(
          remove.target(),
          table,
          joining(remove.target(), remove.keys(), remove.match()),
          delete,
          -1);
    }
  }

  /** The real table that has all the target's rows which some keys match, and takes new ones. */
  private ServerTable changing(Table target, Table keys, List<Expr> match) {
    BoundRows matching = tables.get(keys).orElseThrow();
    OverlaidRows overlaid = tables.overlay(target, matching.count()).orElse(null);
    if (overlaid == null) {
      return computing.writable(target);
    }
    tuning.run(
        joining(target, keys, match),
        () -> overlaid.adopt(matching.reference(), scalars.all(match), session));
    // A few keys can match many rows.
    return overlaid.changed() > OverlaidRows.MOST_CHANGED
        ? computing.writable(target)
        : overlaid.own();
  }

  /** Plans ask the size only of scratch tables, so a small write to another need not be awaited. */
  private void write(Table target, ServerTable table, Lookups lookups, String sql, int sign) {
    if (target.isScratch() || !lookups.isSmall()) {
      table.grow(sign * tuning.call(lookups, () -> session.execute(sql)), true);
    } else {
      tuning.run(lookups, () -> session.defer(sql));
      table.grow(sign * lookups.drivers(), false);
    }
  }

  /** Adds a change whose columns are those of the table, in order, and then the weight. */
  void apply(Table target, Table change, List<Expr> match) {
    WeightSums weights = weights(change);
    if (weights.inserted() + weights.deleted() == 0) {
      return;
    }
    ServerTable table = changing(target, change, match);
    BoundRows rows = tables.get(change).orElseThrow();
    if (weights.deleted() > 0) {
      Lookups lookups = joining(target, change, match);
      // Which index there is to follow is known only once it has been seen to.
      tuning.run(lookups, () -> session.defer(deletion(table, rows, match, lookups)));
      table.grow(-weights.deleted(), true);
    }
    if (weights.inserted() > 0) {
      int width = rows.shape().types().size();
      String added = "SELECT " + Select.columns(width) + " FROM " + rows.reference() + " a1";
      if (!(rows instanceof HeldRows held && Tuning.areNarrow(held))) {
        tuning.admit(table, added);
      }
      String columns =
          String.join(", ", IntStream.range(0, width).mapToObj(table.shape()::name).toList());
      session.defer(
          "INSERT INTO "
              + table.reference()
              + " ("
              + columns
              + ") "
              + added
              + (weights.heaviest() > 1 ? ", generate_series(1, a1.w)" : " WHERE w > 0"));
      table.grow(weights.inserted(), true);
    }
  }

  /** Deletes as many copies of each row as its negative weight says. */
  private String deletion(ServerTable table, BoundRows change, List<Expr> match, Lookups lookups) {
    String copies =
        lookups.wantsIndexes()
            ? "SELECT found.id FROM %2$s a1, LATERAL (SELECT a0.ctid AS id FROM %1$s a0"
                + " WHERE %3$s LIMIT greatest(-a1.w, 0)) found"
            : "SELECT id FROM (SELECT a0.ctid AS id, a1.w, row_number() OVER (PARTITION BY a1.line)"
                + " AS copy FROM %1$s a0, (SELECT *, row_number() OVER () AS line FROM %2$s s"
                + " WHERE w < 0) a1 WHERE %3$s) s WHERE copy <= -w";
    String deletions = change.reference();
    String condition = scalars.all(match);
    List<Index.Key> keys =
        lookups.wantsIndexes() && (!lookups.isSmall() || table.indexes().size() > 1)
            ? new KeyWorth(table, true).narrowest(Lookups.keys(0, match, Set.of(1)))
            : List.of();
    if (!keys.isEmpty() && !lookups.isSmall()) {
      // Many rows are found twice as fast if each search begins near the last one.
      deletions =
          "(SELECT * FROM %s s WHERE w < 0 ORDER BY %s)"
              .formatted(deletions, Select.column(keys.get(0).column()));
    }
    if (!keys.isEmpty() && table.indexes().size() > 1) {
      // IS TRUE keeps the server from choosing another index, as if no value were common.
      List<Expr> indexed =
          match.stream()
              .filter(
                  each -> !Collections.disjoint(keys, Lookups.keys(0, List.of(each), Set.of(1))))
              .toList();
      condition = scalars.all(indexed) + " AND (" + condition + ") IS TRUE";
    }
    return "DELETE FROM %s WHERE ctid = ANY (ARRAY(%s))"
        .formatted(table.reference(), copies.formatted(table.reference(), deletions, condition));
  }

  private boolean copiesNarrowRows(Query query) {
    return query instanceof Query.Sum sum
        && sum.terms().stream()
            .allMatch(
                term ->
                    term.head().stream().allMatch(Expr.Field.class::isInstance)
                        && term.reads()
                            .allMatch(
                                read ->
                                    tables.get(read.table()).orElse(null) instanceof HeldRows held
                                        && Tuning.areNarrow(held)));
  }

  private Lookups joining(Table target, Table keys, List<Expr> match) {
    Term join = Term.of(List.of(Atom.scan(target), Atom.scan(keys)), match, List.of(Expr.of(true)));
    return computing.lookups(Query.copies(join.types(), List.of(join)));
  }
}
