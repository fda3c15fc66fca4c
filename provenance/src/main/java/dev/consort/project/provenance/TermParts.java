package dev.consort.project.provenance;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A term that must give certain values, taken apart so that any of its atoms and conditions can be
 * left out. Equalities become shared variables again: leaving out {@code b} of {@code a(X), b(X),
 * c(X)} still joins {@code a} with {@code c}.
 *
 * <p>Its <em>parts</em> are numbered: the atoms, then the {@link #tests}.
 */
final class TermParts {
  final List<Atom> atoms;

  /** The conditions that are no plain equality. */
  final List<Expr> tests = new ArrayList<>();

  private final Roles roles;
  private final Map<Expr, Expr> parents = new HashMap<>();
  private final Map<Expr, Expr.Literal> constants = new LinkedHashMap<>();
  private final Set<Expr> neverNull = new HashSet<>();
  private boolean fitsHead = true;

  TermParts(ProofTerm branch, Map<Integer, @Nullable Object> wanted, Roles roles) {
    this.atoms = branch.term().atoms();
    this.roles = roles;
    List<Expr.Call> equalities = new ArrayList<>();
    for (Expr condition : branch.term().conditions()) {
      if (isEquality(condition)) {
        equalities.add((Expr.Call) condition);
      } else if (condition
          .parts()
          .noneMatch(
              part -> part instanceof Expr.Call call && call.function() == Function.EVALUATES)) {
        tests.add(condition);
      }
    }
    equalities.stream()
        .filter(call -> call.arguments().stream().allMatch(Expr.Field.class::isInstance))
        .forEach(this::unite);
    equalities.forEach(this::constrain);
    branch
        .decided()
        .forEach(
            (column, value) -> {
              if (wanted.containsKey(column)) {
                require(value, new Expr.Literal(wanted.get(column), value.type()));
              }
            });
  }

  /** Whether its constants and repeated variables allow the wanted values at all. */
  boolean fitsHead() {
    return fitsHead;
  }

  int parts() {
    return atoms.size() + tests.size();
  }

  /** The columns of a scan, the value of a generator, and nothing for an absence. */
  List<Expr> fields(int atom) {
    if (atoms.get(atom) instanceof Atom.Scan scan) {
      return Expr.fields(atom, roles.node(scan.table().node()).types());
    }
    return atoms.get(atom) instanceof Atom.Generator generator
        ? Expr.fields(atom, List.of(generator.type()))
        : List.of();
  }

  /** The field that stands for all that are equated with this one. */
  Expr variable(Expr field) {
    Expr parent = parents.get(field);
    return parent == null ? field : variable(parent);
  }

  /**
   * Some parts, as a term of their own.
   *
   * @param met the parts in it: those asked for, but for any that reads a variable which none binds
   * @param values what each variable that it binds is in the term
   */
  record Remainder(BitSet met, List<Atom> atoms, List<Expr> conditions, Map<Expr, Expr> values) {}

  Remainder without(BitSet left) {
    Remainder rest =
        new Remainder(
            new BitSet(), new ArrayList<>(), new ArrayList<>(), new LinkedHashMap<>(constants));
    for (Class<? extends Atom> kind :
        List.<Class<? extends Atom>>of(Atom.Scan.class, Atom.Generator.class, Atom.Absent.class)) {
      IntStream.range(0, atoms.size())
          .filter(atom -> !left.get(atom) && kind.isInstance(atoms.get(atom)))
          .forEach(atom -> add(atom, rest));
    }
    for (int part = atoms.size(); part < parts(); part++) {
      Expr test = tests.get(part - atoms.size());
      if (!left.get(part)
          && test.fields().map(this::variable).allMatch(rest.values()::containsKey)) {
        rest.met().set(part);
        rest.conditions().add(test.substitute(field -> value(field, rest)));
      }
    }
    return rest;
  }

  private void add(int atom, Remainder rest) {
    Atom written = atoms.get(atom);
    if (!written.expressions().stream()
        .flatMap(Expr::fields)
        .allMatch(field -> field.atom() == atom || rest.values().containsKey(variable(field)))) {
      return;
    }
    int index = rest.atoms().size();
    rest.met().set(atom);
    rest.atoms()
        .add(
            written.mapExpressions(
                expression ->
                    expression.substitute(
                        field ->
                            field.atom() == atom
                                ? new Expr.Field(index, field.column(), field.type())
                                : value(field, rest))));
    List<Expr> fields = fields(atom);
    for (int column = 0; column < fields.size(); column++) {
      Expr variable = variable(fields.get(column));
      Expr moved = new Expr.Field(index, column, variable.type());
      Expr known = rest.values().putIfAbsent(variable, moved);
      if (known instanceof Expr.Literal constant) {
        rest.conditions().add(Pattern.is(moved, constant.value()));
      } else if (known != null) {
        rest.conditions()
            .add(
                Expr.test(
                    neverNull.contains(variable) ? Function.EQUAL : Function.SAME, known, moved));
      }
    }
  }

  private Expr value(Expr.Field field, Remainder rest) {
    return Objects.requireNonNull(rest.values().get(variable(field)));
  }

  private static boolean isEquality(Expr condition) {
    if (!(condition instanceof Expr.Call call)
        || (call.function() != Function.EQUAL && call.function() != Function.SAME)) {
      return false;
    }
    Expr left = call.arguments().get(0);
    Expr right = call.arguments().get(1);
    return !left.equals(right)
        && left.type().equals(right.type())
        && (left instanceof Expr.Field || right instanceof Expr.Field)
        && call.arguments().stream()
            .allMatch(
                side ->
                    side instanceof Expr.Field
                        || (side instanceof Expr.Literal literal && literal.value() != null));
  }

  private void unite(Expr.Call equality) {
    Expr left = variable(equality.arguments().get(0));
    Expr right = variable(equality.arguments().get(1));
    if (!left.equals(right)) {
      parents.put(right, left);
    }
  }

  private void constrain(Expr.Call equality) {
    int side = equality.arguments().get(0) instanceof Expr.Field ? 0 : 1;
    Expr variable = variable(equality.arguments().get(side));
    if (equality.function() == Function.EQUAL) {
      neverNull.add(variable);
    }
    if (equality.arguments().get(1 - side) instanceof Expr.Literal constant
        && constants.putIfAbsent(variable, constant) != null) {
      tests.add(equality);
    }
  }

  private void require(Expr value, Expr.Literal wanted) {
    if (value instanceof Expr.Call) {
      tests.add(Pattern.is(value, wanted.value()));
      return;
    }
    Expr.Literal known =
        value instanceof Expr.Literal literal
            ? literal
            : constants.putIfAbsent(variable(value), wanted);
    fitsHead &=
        (known == null || isSame(known.value(), wanted.value()))
            && !(wanted.value() == null && neverNull.contains(variable(value)));
  }

  private static boolean isSame(@Nullable Object left, @Nullable Object right) {
    return (left instanceof BigDecimal first && right instanceof BigDecimal second)
        ? first.compareTo(second) == 0
        : Objects.equals(left, right);
  }
}
