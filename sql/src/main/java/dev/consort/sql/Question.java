package dev.consort.sql;

import dev.consort.algebra.Column;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.Node;
import dev.consort.algebra.Origin;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.TypeSettings;
import dev.consort.sql.binding.Ordering;
import dev.consort.sql.binding.Output;
import dev.consort.sql.binding.Queries;
import dev.consort.sql.rows.Context;
import dev.consort.sql.rows.HiddenNodes;
import dev.consort.sql.rows.Subquery;
import dev.consort.sql.syntax.Nesting;
import dev.consort.sql.syntax.SqlFileReader;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One read-only query, lowered.
 *
 * @param columns the first columns of the last node; any others are there to be sorted on
 * @param nodes each after all others that it reads. The last holds the answer, {@code LIMIT}
 *     applied
 * @param order how to sort the last node's rows
 */
public record Question(List<Column> columns, List<Node> nodes, List<SortKey> order) {
  private static final String NODE = "#query";

  /**
   * Compiles a query that may read a program's relations, and nothing else.
   *
   * @param files the program's {@code .sql} files, for their functions, types and schemas
   * @throws dev.consort.algebra.errors.ConsortException if it is wrong
   */
  public static Question compile(
      ProgramFile query,
      Program program,
      Supplier<List<ProgramFile>> files,
      Supplier<TypeSettings> settings) {
    Place place = Place.of(query.path());
    return Nesting.limited(
        place,
        () -> {
          HiddenNodes store = new HiddenNodes(NODE, new Origin("", "", place));
          Context context = new Context(store);
          Output output =
              Queries.bind(
                      SqlFileReader.query(query),
                      new QueryCatalog(program, files, settings),
                      context)
                  .padded(context);
          List<Expr> values = new ArrayList<>(output.values());
          List<SortKey> order = new ArrayList<>();
          for (Ordering entry : output.order()) {
            if (!values.contains(entry.key())) {
              values.add(entry.key());
            }
            order.add(
                new SortKey(values.indexOf(entry.key()), entry.descending(), entry.nullsFirst()));
          }
          List<Field> variables = context.variables().freshFor(values);
          List<Node> nodes = store.finish(output.rows().select(variables, values), variables);
          var question =
              new Question(Lowered.columns(output, List.of(), place, context), nodes, order);
          return question.readsClock() ? question.at(Instant.now()) : question;
        });
  }

  /** Compiles an everyday query. The first in a process takes ten times as long as later ones. */
  public static Question sample() {
    List<Column> columns = List.of(new Column("k", Type.INT), new Column("n", Type.INT));
    var table = new Relation("t", Relation.Kind.SOURCE, columns, List.of(), Place.NOWHERE);
    String text =
        "SELECT a.k, sum(b.n) AS s, count(*) FROM t a JOIN t b ON a.k = b.k WHERE a.n > 1"
            + " GROUP BY 1 ORDER BY s DESC LIMIT 1";
    return compile(
        new ProgramFile("sample", text),
        new Program(List.of(), List.of(table), Map.of(), List.of(), Governance.NONE),
        List::of,
        () -> TypeSettings.DEFAULT);
  }

  public boolean readsClock() {
    return nodes.stream().anyMatch(node -> node.reads().contains(Subquery.CLOCK));
  }

  /** The same query, in which {@code now()} gives this time. */
  public Question at(Instant time) {
    Object utc = LocalDateTime.ofInstant(time.truncatedTo(ChronoUnit.MICROS), ZoneOffset.UTC);
    Term row = Term.of(List.of(), List.of(), List.of(new Expr.Literal(utc, Type.TIMESTAMP)));
    Stream<Node> clock = Stream.of(new Node.Bag(Subquery.CLOCK, row.types(), List.of(row)));
    Stream<Node> others = nodes.stream().filter(node -> !node.name().equals(Subquery.CLOCK));
    return new Question(columns, Stream.concat(clock, others).toList(), order);
  }

  public Node answer() {
    return nodes.get(nodes.size() - 1);
  }
}
