package dev.consort.wire.execution;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.sql.Question;
import dev.consort.wire.errors.SqlFailure;
import dev.consort.wire.statements.Lexeme;
import dev.consort.wire.types.PgType;
import dev.consort.wire.types.WireType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds the types that a client has left open. Each parameter first gets the first kind of type
 * with which its query compiles while the others are null. One more compilation, with none of them
 * null, shows to which type the query converts it. One that gets no type stands for a quoted
 * literal.
 */
final class ParameterTypes {
  private static final List<PgType> CANDIDATES =
      List.of(
          PgType.TEXT,
          PgType.INT8,
          PgType.BOOL,
          PgType.DATE,
          PgType.UUID,
          PgType.INTERVAL,
          PgType.TIME,
          PgType.JSONB,
          PgType.BYTEA);

  private static final Map<PgType, PgType> RIVALS =
      Map.of(
          PgType.FLOAT8,
          PgType.FLOAT4,
          PgType.DATE,
          PgType.TIMESTAMPTZ,
          PgType.TIMESTAMP,
          PgType.TIMESTAMPTZ);

  /** Each takes a few compilations of the whole query. */
  private static final int MOST_TRIED = 50;

  private final ClientQueries queries;
  private final @Nullable WireType[] types;
  private final Set<Integer> tried = new HashSet<>();
  private final Map<Integer, Integer> leaders = new HashMap<>();
  private final Set<Integer> counts = new HashSet<>();

  /** It fills in the nulls among the types. */
  ParameterTypes(ClientQueries queries, @Nullable WireType[] types) {
    this.queries = queries;
    this.types = types;
  }

  /** For a value that goes into a column. */
  void assign(List<Lexeme> value, Column column) {
    if (value.size() == 1 && isOpen(value.get(0))) {
      types[value.get(0).parameter()] = WireType.of(column);
    }
  }

  void infer(QuerySnippet query) {
    Set<Integer> arrays = arrays(query.lexemes());
    Map<Integer, PgType> rough = new HashMap<>();
    guess(query, query.lexemes(), Lexeme.sql(""), rough);
    if (rough.isEmpty()) {
      return;
    }
    try {
      Map<Integer, Type> used =
          new TreeMap<>(
              Placeholders.typesIn(compile(query, rough), at -> rough.get(at) != PgType.TEXT));
      used.keySet().retainAll(rough.keySet());
      used.forEach((at, type) -> rough.put(at, WireType.of(type).base()));
      used.forEach(
          (at, type) -> {
            // The later members of a list after IN go by the first.
            WireType first = leaders.containsKey(at) ? types[leaders.get(at)] : null;
            PgType base = first != null ? first.base() : closest(query, rough, at);
            types[at] = new WireType(base, arrays.contains(at) || type.isArray(), -1);
          });
    } catch (SqlFailure needsValues) {
      // If the query has a fault, that shows once the values are known.
    }
  }

  /**
   * Beside a real or an instant, it is the other side that is converted. Their own type spares
   * that.
   */
  private PgType closest(QuerySnippet query, Map<Integer, PgType> guessed, int parameter) {
    PgType found = Objects.requireNonNull(guessed.get(parameter));
    if (!RIVALS.containsKey(found)) {
      return found;
    }
    Map<Integer, PgType> other = new HashMap<>(guessed);
    PgType rival = Objects.requireNonNull(RIVALS.get(found));
    other.put(parameter, rival);
    try {
      return Placeholders.partsOf(compile(query, other)).count()
              < Placeholders.partsOf(compile(query, guessed)).count()
          ? rival
          : found;
    } catch (SqlFailure mismatch) {
      return found;
    }
  }

  /** With a placeholder for each parameter that has a type, or a guess at one. */
  private Question compile(QuerySnippet query, Map<Integer, PgType> guessed) {
    Set<Integer> arrays = arrays(query.lexemes());
    IntFunction<String> values =
        at -> {
          WireType known = types[at];
          PgType base = known == null ? guessed.get(at) : known.base();
          if (base == null || counts.contains(at)) {
            return blank(at, arrays);
          }
          return placeholder(at, base, known != null && known.isArray() ? Set.of(at) : arrays);
        };
    return queries.compile(query, values).question();
  }

  private void guess(
      QuerySnippet query, List<Lexeme> lexemes, Lexeme before, Map<Integer, PgType> rough) {
    for (int at = 0; at < lexemes.size(); at++) {
      Lexeme lexeme = lexemes.get(at);
      Lexeme previous = Lexeme.at(lexemes, at - 1);
      Lexeme sibling = Lexeme.at(lexemes, at - 2);
      guess(query, lexeme.inside(), previous, rough);
      if (lexeme.kind() != Lexeme.Kind.PARAMETER) {
        continue;
      }
      int parameter = lexeme.parameter();
      if (previous.is("limit", "offset", "first", "next")) {
        counts.add(parameter);
        types[parameter] = Objects.requireNonNullElse(types[parameter], WireType.of(PgType.INT8));
      }
      if (!isOpen(lexeme)) {
        continue;
      }
      if (before.is("in") && previous.is(",") && isOpen(sibling)) {
        leaders.put(parameter, sibling.parameter());
        rough.computeIfAbsent(parameter, unused -> rough.get(sibling.parameter()));
      } else if (tried.size() < MOST_TRIED && tried.add(parameter)) {
        firstThatCompiles(query, parameter).ifPresent(type -> rough.put(parameter, type));
      }
    }
  }

  private Optional<PgType> firstThatCompiles(QuerySnippet query, int parameter) {
    Set<Integer> arrays = arrays(query.lexemes());
    for (PgType candidate : CANDIDATES) {
      try {
        CompiledQuery unused =
            queries.compile(
                query,
                at -> at == parameter ? placeholder(at, candidate, arrays) : blank(at, arrays));
        return Optional.of(candidate);
      } catch (SqlFailure mismatch) {
        // The next may do.
      }
    }
    return Optional.empty();
  }

  private static String placeholder(int parameter, PgType base, Set<Integer> arrays) {
    String one = Placeholders.sql(parameter, base);
    return arrays.contains(parameter) ? "ARRAY[" + one + "]" : one;
  }

  private String blank(int parameter, Set<Integer> arrays) {
    return new Argument(types[parameter], arrays.contains(parameter) ? "{}" : null).sql();
  }

  /** The parameters that must be arrays. */
  static Set<Integer> arrays(List<Lexeme> lexemes) {
    Set<Integer> arrays = new HashSet<>();
    for (int at = 0; at < lexemes.size(); at++) {
      List<Lexeme> inside = lexemes.get(at).inside();
      if (Lexeme.at(lexemes, at - 1).is("any", "some", "all", "unnest")
          && Lexeme.at(inside, 0).kind() == Lexeme.Kind.PARAMETER) {
        arrays.add(inside.get(0).parameter());
      }
      arrays.addAll(arrays(inside));
    }
    return arrays;
  }

  private boolean isOpen(Lexeme lexeme) {
    return lexeme.kind() == Lexeme.Kind.PARAMETER && types[lexeme.parameter()] == null;
  }
}
