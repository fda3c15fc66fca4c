package dev.consort.planner.equivalence;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Reads terms over {@code int} columns from a rule-like text, as in {@code X, Y :- a(X, Y), !b(Y),
 * X < 5}. A table written {@code s*} is read with its counts, and {@code /} is a division.
 */
public final class Terms {
  private static final java.util.regex.Pattern PART =
      java.util.regex.Pattern.compile("(!?)(\\w+)(\\*?)\\(([^)]*)\\)|[^,\\s][^,]*");

  private final Map<String, Expr> variables = new HashMap<>();
  private final List<Atom> atoms = new ArrayList<>();
  private final List<Expr> conditions = new ArrayList<>();

  private Terms() {}

  /** Each text is a term, negative if it starts with a minus. */
  public static List<Term> of(String... texts) {
    return Stream.of(texts)
        .map(
            text ->
                text.startsWith("-")
                    ? new Terms().read(text.substring(1)).times(-1)
                    : new Terms().read(text))
        .toList();
  }

  private Term read(String text) {
    String[] sides = text.split(":-", -1);
    List<java.util.regex.MatchResult> parts = PART.matcher(sides[1]).results().toList();
    parts.stream().filter(part -> "".equals(part.group(1))).forEach(this::atom);
    parts.stream().filter(part -> "!".equals(part.group(1))).forEach(this::atom);
    parts.stream()
        .filter(part -> part.group(1) == null)
        .forEach(part -> conditions.add(condition(part.group().strip())));
    return Term.of(atoms, conditions, Stream.of(sides[0].split(",", -1)).map(this::value).toList());
  }

  private void atom(java.util.regex.MatchResult part) {
    boolean negated = !part.group(1).isEmpty();
    List<Expr> match = negated ? new ArrayList<>() : conditions;
    String[] arguments = part.group(4).split(", ", -1);
    for (int column = 0; column < arguments.length; column++) {
      Expr field = new Expr.Field(atoms.size(), column, Type.INT);
      if (Character.isDigit(arguments[column].charAt(0))
          || variables.containsKey(arguments[column])) {
        match.add(Expr.test(Function.EQUAL, field, value(arguments[column])));
      } else if (!arguments[column].equals("_")) {
        variables.put(arguments[column], field);
      }
    }
    Table table = Table.rows(part.group(2));
    atoms.add(
        negated
            ? Atom.absent(table, match)
            : part.group(3).isEmpty() ? Atom.scan(table) : Atom.weighted(table));
  }

  private Expr condition(String text) {
    String[] words = text.split(" ", 2);
    if (words[1].startsWith("is ")) {
      return Functions.call(words[1], value(words[0]));
    }
    String[] rest = words[1].split(" ", 2);
    return Functions.call(rest[0], value(words[0]), value(rest[1]));
  }

  private Expr value(String written) {
    String text = written.strip();
    if (text.contains("/")) {
      return Functions.call("/", Stream.of(text.split("/", -1)).map(this::value).toList());
    }
    return Character.isDigit(text.charAt(0))
        ? Expr.of(Long.parseLong(text))
        : Objects.requireNonNull(variables.get(text), text);
  }
}
