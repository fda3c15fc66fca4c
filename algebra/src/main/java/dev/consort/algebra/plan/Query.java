package dev.consort.algebra.plan;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.groups.SortKey;
import java.util.List;

/** Rows that the database computes. */
public sealed interface Query
    permits GroupedQuery,
        Query.Sum,
        Query.With,
        Query.Sorted,
        Query.Limited,
        Query.Sampled,
        Query.Closure {
  /** The types of its columns, without the tally. */
  List<Type> types();

  boolean hasTally();

  /** How a sum of terms becomes stored rows. */
  enum Form {
    /** One row per copy, with no tally. No row's weight may be negative. */
    COPIES,
    /** Each row once, with its weight as its tally. Rows that cancel are left out. */
    NET,
    /** One row per choice of rows, with its weight as its tally. Nothing cancels. */
    WEIGHTED,
    /** Each row once. Heads end in a rank, and the least is its tally. Weights are ignored. */
    RANKED,
    /** One row per choice of rows. Heads end in the tally. Weights are ignored. */
    TALLIED
  }

  /** A sum of terms. */
  record Sum(Form form, List<Type> types, List<Term> terms) implements Query {
    public Sum {
      int width = types.size() + (form == Form.RANKED || form == Form.TALLIED ? 1 : 0);
      if (terms.stream().anyMatch(term -> term.head().size() != width)) {
        throw new IllegalArgumentException("every head needs " + width + " columns: " + terms);
      }
    }

    @Override
    public boolean hasTally() {
      return form != Form.COPIES;
    }
  }

  /** {@code body}, in which {@code name} reads {@code definition} without storing it. */
  record With(Table name, Query definition, Query body) implements Query {
    @Override
    public List<Type> types() {
      return body.types();
    }

    @Override
    public boolean hasTally() {
      return body.hasTally();
    }
  }

  /** A query's rows in an order, and then in that of all their columns, nulls last. */
  record Sorted(Query query, List<SortKey> order) implements Query {
    public Sorted(Query query) {
      this(query, List.of());
    }

    @Override
    public List<Type> types() {
      return query.types();
    }

    @Override
    public boolean hasTally() {
      return query.hasTally();
    }
  }

  /** Any {@code rows} rows of a query, or all if it has fewer. */
  record Limited(Query query, long rows) implements Query {
    @Override
    public List<Type> types() {
      return query.types();
    }

    @Override
    public boolean hasTally() {
      return query.hasTally();
    }
  }

  /** One column of about a share of a lasting table's rows, the same ones each time. */
  record Sampled(Table table, int column, Type type, double share) implements Query {
    @Override
    public List<Type> types() {
      return List.of(type);
    }

    @Override
    public boolean hasTally() {
      return false;
    }
  }

  /**
   * The ranked rows of {@code seeds} and all that {@code steps} derive from them, in one query.
   * Each step reads {@code self} once and cannot fail. Only for engines with {@link
   * Traits.Ability#CLOSURES}.
   */
  record Closure(Table self, Query seeds, List<Term> steps) implements Query {
    @Override
    public List<Type> types() {
      return seeds.types();
    }

    @Override
    public boolean hasTally() {
      return true;
    }
  }

  static Sum copies(List<Type> types, List<Term> terms) {
    return new Sum(Form.COPIES, types, terms);
  }

  static Sum net(List<Type> types, List<Term> terms) {
    return new Sum(Form.NET, types, terms);
  }

  static Sum ranked(List<Type> types, List<Term> terms) {
    return new Sum(Form.RANKED, types, terms);
  }

  static Sum tallied(List<Type> types, List<Term> terms) {
    return new Sum(Form.TALLIED, types, terms);
  }

  /** Every row of a table, with its tally. */
  static Sum talliedRowsOf(Table table, List<Type> types) {
    return tallied(
        types, List.of(Term.copying(Atom.scan(table), types).giving(Expr.Field.tally(0))));
  }

  /** The first columns of every row of a table. */
  static Sum rowsOf(Table table, List<Type> types) {
    return copies(types, List.of(Term.copying(Atom.scan(table), types)));
  }
}
