package dev.consort.sql;

import dev.consort.algebra.Column;
import dev.consort.algebra.Node;
import dev.consort.algebra.Origin;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.program.Relation;
import dev.consort.sql.binding.Named;
import dev.consort.sql.binding.Output;
import dev.consort.sql.binding.Queries;
import dev.consort.sql.binding.VisibleRelations;
import dev.consort.sql.rows.Context;
import dev.consort.sql.rows.HiddenNodes;
import dev.consort.sql.rows.Rows;
import dev.consort.sql.syntax.Nesting;
import dev.consort.sql.syntax.ViewDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** One view, with its hidden nodes and then its own. */
record Lowered(Relation relation, List<Node> nodes) {
  static Lowered view(ViewDefinition view, VisibleRelations catalog) {
    return Nesting.limited(
        view.place(),
        () -> {
          HiddenNodes store =
              new HiddenNodes(Relation.nodeOf(view.name()), new Origin("", "", view.place()));
          Context context = new Context(store);
          Output output = Queries.bind(view.parse(), catalog, context).padded(context);
          List<Column> columns = columns(output, view.columns(), view.place(), context);
          requireDistinctNames(columns, view);
          Rows rows = output.exposed(context);
          return new Lowered(
              new Relation(view.name(), Relation.Kind.VIEW, columns, List.of(), view.place()),
              ClockEdges.in(Relation.nodeOf(view.name()), store.finish(rows, rows.variables())));
        });
  }

  /** The columns of an output, the first of them under other names. */
  static List<Column> columns(Output output, List<String> names, Place place, Context context) {
    if (names.size() > output.columns().size()) {
      String message = "there are more names than the query has columns";
      throw Problem.of(Category.ARITY, message).at(place).exception();
    }
    List<Column> columns = new ArrayList<>();
    for (Named column : output.columns()) {
      String name = columns.size() < names.size() ? names.get(columns.size()) : column.name();
      columns.add(context.declared().column(name, column.value()));
    }
    return columns;
  }

  private static void requireDistinctNames(List<Column> columns, ViewDefinition view) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Column column : columns) {
      if (!names.add(column.name())) {
        throw Problem.of(
                Category.NAME,
                "`" + view.name() + "` has two columns named `" + column.name() + "`")
            .at(view.place())
            .withHelp("rename one with AS")
            .exception();
      }
    }
  }
}
