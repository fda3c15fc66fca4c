package dev.consort.project.provenance;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Column;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.program.Relation;
import dev.consort.project.provenance.semirings.Amount;
import dev.consort.project.provenance.semirings.Measure;
import dev.consort.project.sync.Names;
import dev.consort.project.sync.Values;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The columns from which sources' rows take their values in a {@link Measure}. */
final class Weights {
  final Measure measure;
  private final Map<String, Integer> columns = new TreeMap<>();
  private final Roles roles;

  /** From names such as {@code edge.length}. */
  Weights(Measure measure, List<String> names, Roles roles) {
    this.measure = measure;
    this.roles = roles;
    names.forEach(this::add);
  }

  /** The weight of a node's row as atom 0, if its relation has one. */
  Optional<Expr> field(String node) {
    Relation source = roles.relation(node);
    return Optional.ofNullable(columns.get(source.node()))
        .map(column -> new Expr.Field(0, column, source.columns().get(column).type()));
  }

  List<Type> types() {
    return columns.keySet().stream().map(source -> field(source).orElseThrow().type()).toList();
  }

  /** A row's value, or an error that names the row. */
  Amount of(Fact fact) {
    Integer column = columns.get(Relation.nodeOf(fact.relation()));
    if (column == null) {
      return measure.one();
    }
    Object value = fact.row().get(column);
    if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      BigDecimal weight = new BigDecimal(number.toString());
      if (weight.signum() >= 0
          && (measure != Measure.CONFIDENCE || weight.compareTo(BigDecimal.ONE) <= 0)) {
        return new Amount(weight);
      }
    }
    String range = measure == Measure.CONFIDENCE ? "from 0 to 1" : "of 0 or more";
    throw Problem.of(
            Problem.Category.INPUT,
            "a %s needs weights %s, and %s has %s"
                .formatted(measure, range, fact, Values.literal(value)))
        .exception();
  }

  /** Fails as {@link #of} does, if it would for some row of a source. */
  void check(String source, Reader reader) {
    field(source)
        .ifPresent(
            weight -> {
              Expr number = Functions.cast(weight, Type.FLOAT);
              Expr most =
                  new Expr.Literal(
                      measure == Measure.CONFIDENCE ? 1.0 : Double.MAX_VALUE, Type.FLOAT);
              Expr fits =
                  Expr.test(
                      Function.AND,
                      Expr.test(
                          Function.GREATER_OR_EQUAL, number, new Expr.Literal(0.0, Type.FLOAT)),
                      Expr.test(Function.LESS_OR_EQUAL, number, most));
              Term misfits =
                  Term.copying(Atom.scan(source), roles.node(source).types())
                      .where(Expr.test(Function.NOT, Expr.test(Function.IS_TRUE, fits)));
              reader.first(misfits, 1).forEach(row -> of(roles.fact(source, row)));
            });
  }

  /** A row that counts for nothing can end a cycle, which counting by rounds would not see. */
  void refuseZeros(String source, Reader reader) {
    field(source)
        .ifPresent(
            weight -> {
              Term zeros =
                  Term.copying(Atom.scan(source), roles.node(source).types())
                      .where(Pattern.is(weight, 0L));
              for (List<@Nullable Object> row : reader.first(zeros, 1)) {
                throw refusal(
                    "counting all rows of a recursion needs weights of 1 or more, and "
                        + roles.fact(source, row)
                        + " has 0",
                    "`consort why --as count` counts one row with any weights");
              }
            });
  }

  private void add(String name) {
    int dot = name.lastIndexOf('.');
    if (dot < 0) {
      throw refusal("a weight is written SOURCE.COLUMN, and `" + name + "` is not", "");
    }
    Relation source = Names.relation(roles.program, name.substring(0, dot), Place.NOWHERE);
    if (source.kind() != Relation.Kind.SOURCE) {
      throw refusal(
          "only a source's rows have weights, and `" + source.name() + "` is derived",
          "name a column of a source that it reads");
    }
    String wanted = name.substring(dot + 1);
    List<String> names = source.columns().stream().map(Column::name).toList();
    int column = names.stream().map(Relation::nodeOf).toList().indexOf(Relation.nodeOf(wanted));
    if (column < 0) {
      throw refusal(
          "`" + source.name() + "` has no column `" + wanted + "`",
          Spelling.didYouMean(wanted, names));
    }
    Type type = source.columns().get(column).type();
    if (measure == Measure.COUNT ? !type.equals(Type.INT) : !type.isNumber()) {
      throw refusal(
          "a %s needs weights that are %s, and `%s` is %s"
              .formatted(measure, measure == Measure.COUNT ? "int" : "numbers", name, type),
          "");
    }
    if (columns.put(source.node(), column) != null) {
      throw refusal("`" + source.name() + "` is given two weights", "");
    }
  }

  private static ConsortException refusal(String message, String help) {
    return Problem.of(Problem.Category.INPUT, message).withHelp(help).exception();
  }
}
