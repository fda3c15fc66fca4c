package dev.consort.rules.lowering;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Digests;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.checking.Fitting;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;

/**
 * Lowers a negated atom to an {@link Atom.Absent}, which at most one row may match.
 *
 * <pre>
 * !near(A, C)          absent near matching (0 = A, 1 = C)
 * !edge(_, T, "is_a")  absent edge#by_1_… matching (0 = T)
 *                      edge#by_1_… = distinct(edge where 1 is not null, 2 = "is_a" gives 1)
 * </pre>
 *
 * A projection is named after what it holds, so rules that need the same one share it.
 */
final class NegatedAtoms {
  private static final int DIGEST_LENGTH = 24;

  private NegatedAtoms() {}

  /** The atom at index {@code atom}. A projection that it needs is added to {@code nodes}. */
  static Atom.Absent lower(
      Relation relation, SortedMap<Integer, Value> arguments, int atom, Map<String, Node> nodes) {
    boolean fixesOneRow =
        relation.kind() == Relation.Kind.RELATION
            && arguments.size() == relation.columns().size()
            && arguments.entrySet().stream()
                .noneMatch(each -> blurs(relation, each.getKey(), each.getValue()));
    if (!fixesOneRow) {
      return throughProjection(relation, arguments, atom, nodes);
    }
    List<Expr> match = new ArrayList<>();
    arguments.forEach(
        (column, value) -> match.addAll(Value.column(atom, relation, column).joins(value)));
    return absent(relation.node(), match);
  }

  /** Whether several of a column's values may equal the argument, as 1.0 and 1.00 both equal 1. */
  private static boolean blurs(Relation relation, int column, Value argument) {
    Type type = relation.columns().get(column).type();
    Type compared =
        Functions.commonType(List.of(new Expr.Field(0, column, type), argument.visible()));
    return type.hasVariants()
        || (!compared.equals(type)
            && (compared.equals(Type.FLOAT)
                || compared.equals(Type.REAL)
                || compared.kind() == Type.Kind.TIMESTAMPTZ));
  }

  /** A column as it is compared with an argument. */
  private static Expr compared(Expr column, Expr argument) {
    Type common = Functions.commonType(column.type(), argument.type());
    return Functions.key(Functions.cast(column, common.equals(Type.REAL) ? Type.FLOAT : common));
  }

  private static Atom.Absent throughProjection(
      Relation relation, SortedMap<Integer, Value> arguments, int atom, Map<String, Node> nodes) {
    StringBuilder name = new StringBuilder(NodeRole.Kind.LOOKUP.nameIn(relation.node()));
    StringBuilder constants = new StringBuilder();
    List<Expr> conditions = new ArrayList<>();
    List<Expr> keys = new ArrayList<>();
    List<Expr> match = new ArrayList<>();
    arguments.forEach(
        (column, argument) -> {
          Value stored = Value.column(0, relation, column);
          if (argument.unknown() == null && argument.visible() instanceof Expr.Literal constant) {
            conditions.addAll(stored.joins(argument));
            String text = Fitting.spell(constant);
            constants.append(column + ":" + constant.type() + ":" + text.length() + ":" + text);
            return;
          }
          boolean blurs = blurs(relation, column, argument);
          Expr visible = blurs ? compared(stored.visible(), argument.visible()) : stored.visible();
          Expr unknown = argument.unknown() == null ? null : stored.unknown();
          conditions.add(new Value(stored.visible(), unknown).isPresent());
          name.append('_')
              .append(column)
              .append(
                  !blurs
                      ? ""
                      : visible.type().equals(Type.FLOAT)
                          ? "f"
                          : visible.type().kind().name().toLowerCase(Locale.ROOT));
          name.append(unknown == null ? "" : "u");
          Expr key = project(visible, atom, keys);
          Value projected = new Value(key, unknown == null ? null : project(unknown, atom, keys));
          match.addAll(projected.joins(argument));
        });
    if (!constants.isEmpty()) {
      name.append("_where_").append(Digests.of(constants.toString()), 0, DIGEST_LENGTH);
    }
    Term term =
        Term.of(
            List.of(Atom.scan(relation.node())),
            conditions,
            keys.isEmpty() ? List.of(Expr.of(true)) : keys);
    NodeRole role = NodeRole.Kind.LOOKUP.in(relation.node());
    nodes.put(
        name.toString(), new Node.Distinct(name.toString(), role, term.types(), List.of(term)));
    return absent(name.toString(), match);
  }

  /** Adds a column to the projection, and gives the field that reads it. */
  private static Expr project(Expr value, int atom, List<Expr> keys) {
    keys.add(value);
    return new Expr.Field(atom, keys.size() - 1, value.type());
  }

  private static Atom.Absent absent(String node, List<Expr> match) {
    return Atom.absent(Table.rows(node), match.stream().map(Expr::attemptedSides).toList());
  }
}
