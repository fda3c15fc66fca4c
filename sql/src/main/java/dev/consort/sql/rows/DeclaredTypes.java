package dev.consort.sql.rows;

import dev.consort.algebra.Column;
import dev.consort.algebra.DeclaredType;
import dev.consort.algebra.DeclaredType.Form;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.Literals;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows {@link DeclaredType}s through one query, whose expressions have only plain types. A
 * variable has that of the value it stands for, and a call gets its own from its arguments. A cast
 * such as {@code n::bigint} changes nothing else, so its result is marked by identity.
 */
public final class DeclaredTypes {
  /** The collation of a text of which the query has said that it is ordered by code point. */
  public static final String BY_CODE_POINT = "C";

  /** That of {@code NULL::bpchar}, which takes the width of the values that it stands among. */
  public static final DeclaredType NULL_CHAR = DeclaredType.of(Form.CHAR, 0);

  private static final DeclaredType PLAIN_TEXT = DeclaredType.of(Form.TEXT, 0);

  private static final Set<Function> CHOICES =
      Set.of(Function.CASE, Function.COALESCE, Function.GREATEST, Function.LEAST);

  private final Map<Expr.Field, DeclaredType> ofVariables = new HashMap<>();
  private final IdentityHashMap<Expr, Optional<DeclaredType>> marked = new IdentityHashMap<>();

  public void declare(Expr.Field variable, @Nullable DeclaredType declared) {
    if (declared != null) {
      ofVariables.put(variable, declared);
    }
  }

  /** An equal expression that has this declared type. */
  public Expr marked(Expr value, @Nullable DeclaredType declared) {
    if (value.type().isArray() && DeclaredType.isChar(declared)) {
      return marked(value, null);
    } else if (Objects.equals(of(value), declared) && !(value instanceof Expr.Call)) {
      return value;
    }
    Expr copy =
        value instanceof Expr.Call call
            ? new Expr.Call(call.function(), call.arguments(), call.type())
            : value instanceof Expr.Field field
                ? new Expr.Field(field.atom(), field.column(), field.type())
                : new Expr.Literal(Literals.value(value), value.type());
    marked.put(copy, Optional.ofNullable(declared));
    return copy;
  }

  /** What has taken the place of an expression, with any mark that it had. */
  public Expr inPlaceOf(Expr original, Expr replacement) {
    return marked.containsKey(original) ? marked(replacement, of(original)) : replacement;
  }

  public @Nullable DeclaredType of(Expr value) {
    Type element = value.type().element();
    Optional<DeclaredType> mark = marked.get(value);
    if (!element.equals(Type.INT) && !element.equals(Type.TEXT)) {
      return null;
    } else if (mark != null) {
      return mark.orElse(null);
    } else if (value instanceof Expr.Call call) {
      return element.equals(Type.INT) ? ofInt(call) : ofText(call);
    }
    return value instanceof Expr.Field variable
        ? ofVariables.get(variable)
        : isSmallConstant(value) ? DeclaredType.COMPUTED_INTEGER : null;
  }

  /** That of a result which may be any one of some values. */
  public @Nullable DeclaredType common(List<? extends Expr> values) {
    List<@Nullable DeclaredType> all = new ArrayList<>();
    boolean hasConstant = false;
    for (Expr value : values) {
      if (isSmallConstant(value) && !marked.containsKey(value)) {
        hasConstant = true;
      } else if (!givesNothing(value)) {
        all.add(of(value));
      }
    }
    if (!all.stream().allMatch(NULL_CHAR::equals)) {
      all.removeIf(NULL_CHAR::equals);
    }
    DeclaredType first = all.isEmpty() ? null : all.get(0);
    if (first != null
        && all.stream().allMatch(first::equals)
        && (!hasConstant || first.equals(DeclaredType.INTEGER))) {
      return first;
    }
    boolean areNarrow = all.stream().allMatch(each -> each != null && each.isNarrowInt());
    return areNarrow && (hasConstant || !all.isEmpty())
        ? DeclaredType.COMPUTED_INTEGER
        : collatedAs(values);
  }

  /** That of values which are computed from this one, and so may pass its limit. */
  public @Nullable DeclaredType unlimited(Expr value) {
    DeclaredType declared = of(value);
    return declared != null && declared.isNarrowInt()
        ? DeclaredType.COMPUTED_INTEGER
        : collatedAs(List.of(value));
  }

  /** The value under {@code COLLATE "C"}. */
  public Expr byCodePoint(Expr value) {
    return value.type().element().equals(Type.TEXT)
        ? marked(value, Objects.requireNonNullElse(of(value), PLAIN_TEXT).collated(BY_CODE_POINT))
        : value;
  }

  /** The collation by which some values would be ordered together, or the empty text. */
  public String collation(List<? extends Expr> values) {
    String found = "";
    for (Expr value : values) {
      DeclaredType declared = value.type().element().equals(Type.TEXT) ? of(value) : null;
      String own = declared == null ? "" : declared.collation();
      found = found.isEmpty() || own.equals(BY_CODE_POINT) ? own : found;
    }
    return found;
  }

  /** Refuses to order texts that their table orders in a way of its own. */
  public void requireOrder(List<? extends Expr> values) {
    String collation = collation(values);
    if (!collation.isEmpty() && !collation.equals(BY_CODE_POINT)) {
      throw Problem.of(
              Problem.Category.UNSUPPORTED,
              "this text has the collation "
                  + collation
                  + ", and Consort orders text by code point")
          .withHelp(
              "to accept that order, write `COLLATE \"C\"` after it, or `collation = \"C\"` in consort.toml")
          .exception();
    }
  }

  /** A {@code char(n)} with its spaces, which the query's own values are without. */
  public Expr padded(Expr value) {
    DeclaredType declared = of(value);
    if (declared != null && declared.form() == Form.CHAR) {
      return marked(Functions.call("rpad", value, Expr.of(declared.length())), declared);
    } else if (value instanceof Expr.Call call && choosesChar(call)) {
      // Where the choices differ in width, each keeps its own.
      if (call.function() == Function.GREATEST || call.function() == Function.LEAST) {
        // They are compared without their spaces, and the first of equals wins.
        List<Expr> arms =
            call.arguments().stream()
                .flatMap(it -> Stream.of(Functions.call("=", call, it), padded(it)))
                .toList();
        return marked(Functions.call("case", arms), declared);
      }
      List<Expr> choices = call.arguments().stream().map(this::padded).toList();
      return marked(new Expr.Call(call.function(), choices, call.type()), declared);
    }
    return value;
  }

  /** PostgreSQL types a choice among texts by the first that has a type, starting with an ELSE. */
  private boolean choosesChar(Expr.Call call) {
    if (marked.containsKey(call)
        || !call.type().equals(Type.TEXT)
        || !CHOICES.contains(call.function())) {
      return false;
    }
    List<Expr> choices = new ArrayList<>(passedOn(call));
    if (call.function() == Function.CASE && call.arguments().size() % 2 == 1) {
      Collections.rotate(choices, 1);
    }
    return choices.stream()
        .filter(choice -> !Literals.isUntyped(choice))
        .limit(1)
        .anyMatch(first -> isChar(first) || (first instanceof Expr.Call it && choosesChar(it)));
  }

  public boolean isChar(Expr value) {
    return value.type().equals(Type.TEXT) && DeclaredType.isChar(of(value));
  }

  /** The column that holds a value. */
  public Column column(String name, Expr value) {
    DeclaredType declared = of(value);
    if (declared != null && declared.collation().equals(BY_CODE_POINT)) {
      declared = declared.collated("");
    }
    return new Column(name, value.type(), PLAIN_TEXT.equals(declared) ? null : declared);
  }

  private @Nullable DeclaredType ofInt(Expr.Call call) {
    List<Expr> arguments = call.arguments();
    return switch (call.function()) {
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, NEGATE, ABS ->
          common(arguments) == null ? null : DeclaredType.COMPUTED_INTEGER;
      case NARROW,
          ARRAY_POSITIONS,
          LENGTH,
          OCTET_LENGTH,
          STRPOS,
          ASCII,
          DIFFERENCE,
          CARDINALITY,
          ARRAY_POSITION ->
          DeclaredType.COMPUTED_INTEGER;
      default -> common(passedOn(call));
    };
  }

  private @Nullable DeclaredType ofText(Expr.Call call) {
    List<Expr> passed = passedOn(call);
    DeclaredType declared = common(passed);

    return declared == null || (declared.form() == Form.CHAR && call.type().isArray())
        ? collatedAs(call.arguments())
        : declared;
  }

  /** The arguments whose values, or elements, the result has. */
  private static List<Expr> passedOn(Expr.Call call) {
    List<Expr> arguments = call.arguments();
    return switch (call.function()) {
      case CASE ->
          IntStream.range(0, arguments.size())
              .filter(index -> index % 2 == 1 || index == arguments.size() - 1)
              .mapToObj(arguments::get)
              .toList();
      case COALESCE, GREATEST, LEAST, ARRAY_OF, ARRAY_CONCAT -> arguments;
      case ARRAY_GET, ARRAY_SLICE, ARRAY_REMOVE, ARRAY_REPLACE -> arguments.subList(0, 1);
      default -> List.of();
    };
  }

  private @Nullable DeclaredType collatedAs(List<? extends Expr> values) {
    String collation = collation(values);
    return collation.isEmpty() ? null : PLAIN_TEXT.collated(collation);
  }

  private static boolean isSmallConstant(Expr value) {
    Object constant = Literals.value(value);
    Stream<?> numbers = constant instanceof List<?> array ? array.stream() : Stream.of(constant);
    return constant != null
        && value.type().element().equals(Type.INT)
        && numbers.allMatch(
            it -> it == null || (it instanceof Long number && number == number.intValue()));
  }

  private boolean givesNothing(Expr value) {
    return !marked.containsKey(value)
        && (value.equals(Expr.nullOf(value.type()))
            || (value instanceof Expr.Call call && call.function() == Function.FAIL));
  }
}
