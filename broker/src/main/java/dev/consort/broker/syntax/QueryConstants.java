package dev.consort.broker.syntax;

import dev.consort.broker.regex.RegexException;
import dev.consort.broker.regex.RegexTranslation;
import dev.consort.broker.regex.XpathRegex;
import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.Builtin;
import dev.consort.broker.values.NumberOperator;
import dev.consort.broker.values.SchemaCasts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The constants of one query. What can be worked out from constants alone is, since only a constant
 * can be indexed: a date, a regular expression and its clues, or a variable of the prolog.
 */
final class QueryConstants {
  /** Each use of a named list counts in full, since a plan has to spell it out. */
  private static final int MOST_USED_BY_NAME = 100_000;

  private final Scanner in;
  private final List<Atomic> values = new ArrayList<>();
  private final Map<String, QueryExpr> named = new HashMap<>();
  private int usedByName;
  private int translated;

  QueryConstants(Scanner in) {
    this.in = in;
  }

  List<Atomic> all() {
    return List.copyOf(values);
  }

  QueryExpr add(Atomic value) {
    if (value instanceof Atomic.Text && value.text().isEmpty()) {
      return new QueryExpr.Literal(value);
    }
    values.add(value);
    return new QueryExpr.Constant(values.size() - 1, QueryExpr.Constant.Kind.of(value));
  }

  /** Makes a name stand for a constant or a list of them. False for any other value. */
  boolean tryToName(String name, QueryExpr value) {
    List<QueryExpr> members =
        value instanceof QueryExpr.Sequence ? value.children() : List.of(value);
    return members.stream().allMatch(member -> valueOf(member) != null)
        && named.put(name, value) == null;
  }

  @Nullable QueryExpr named(String name) {
    QueryExpr value = named.get(name);
    usedByName += value == null ? 0 : value.children().size();
    if (usedByName > MOST_USED_BY_NAME) {
      throw in.unsupported("so many uses of a long list");
    }
    return value;
  }

  QueryExpr call(Builtin function, List<QueryExpr> arguments) {
    Atomic first = arguments.isEmpty() ? null : valueOf(arguments.get(0));
    if (function == Builtin.NEGATE && first instanceof Atomic.Numeric) {
      return add(NumberOperator.MULTIPLY.apply(first, Atomic.Exact.of(-1)));
    }
    if (function.readsMoment() && first instanceof Atomic.Text) {
      Atomic moment = SchemaCasts.tryMoment(function, first.text());
      return moment == null ? new QueryExpr.Call(function, arguments) : add(moment);
    }
    if (function == Builtin.TOKENIZE && arguments.size() == 1) {
      QueryExpr spaced = QueryExpr.Call.of(Builtin.NORMALIZE_SPACE, arguments.get(0));
      return withRegex(function, List.of(spaced, add(new Atomic.Text(" "))));
    }
    return function == Builtin.MATCHES
            || function == Builtin.TOKENIZE
            || function == Builtin.REPLACE
        ? withRegex(function, arguments)
        : new QueryExpr.Call(function, arguments);
  }

  /** Puts one constant in the place of a call's pattern, and leaves its flags out. */
  private QueryExpr withRegex(Builtin function, List<QueryExpr> arguments) {
    int flagsAt = function == Builtin.REPLACE ? 3 : 2;
    String source = textOf(arguments.get(1));
    String flags = arguments.size() > flagsAt ? textOf(arguments.get(flagsAt)) : "";
    RegexTranslation translation = translate(source, flags);
    List<QueryExpr> kept = new ArrayList<>(arguments.subList(0, flagsAt));
    kept.set(1, add(new Atomic.Regex(new XpathRegex(source, flags, function == Builtin.MATCHES))));
    var call = new QueryExpr.Call(function, List.copyOf(kept));
    if (function != Builtin.MATCHES) {
      return call;
    }
    List<List<QueryExpr>> clues =
        translation.clues().stream()
            .map(texts -> texts.stream().map(Atomic.Text::new).map(this::add).toList())
            .toList();
    return new QueryExpr.Matches(call, clues, flags.contains("i"));
  }

  private RegexTranslation translate(String source, String flags) {
    try {
      var translation = new RegexTranslation(source, flags);
      translated += translation.length();
      if (translated > RegexTranslation.LONGEST) {
        throw in.unsupported("so many regular expressions");
      }
      return translation;
    } catch (RegexException refused) {
      String subject = String.valueOf(refused.getMessage());
      throw refused.isUnsupported() ? in.unsupported(subject) : in.error(subject);
    }
  }

  private String textOf(QueryExpr argument) {
    if (valueOf(argument) instanceof Atomic.Text text) {
      return text.text();
    }
    throw in.unsupported("a computed regular expression");
  }

  private @Nullable Atomic valueOf(QueryExpr expr) {
    if (expr instanceof QueryExpr.Constant constant) {
      return values.get(constant.index());
    }
    return expr instanceof QueryExpr.Literal literal ? literal.value() : null;
  }
}
