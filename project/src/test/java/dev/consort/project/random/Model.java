package dev.consort.project.random;

import dev.consort.project.Unknown;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A program as the generator makes it and the naive evaluator reads it. Consort sees only its text,
 * so the two share nothing, not even a parser.
 *
 * @param rules facts among them, as rules without a body
 */
record Model(List<Relation> relations, List<Rule> rules) {
  /** A column's type. */
  enum Sort {
    INT,
    FLOAT,
    DECIMAL,
    DATE,
    TIMESTAMP,
    BOOL,
    TEXT;

    String declared() {
      return this == DECIMAL ? "decimal(6,2)" : name().toLowerCase(Locale.ROOT);
    }
  }

  /** Sources are at level 0. A rule negates only what is below its head. */
  record Relation(String name, List<Sort> columns, int level) {
    @Override
    public String toString() {
      return IntStream.range(0, columns.size())
          .mapToObj(i -> "c" + i + ": " + columns.get(i).declared())
          .collect(
              Collectors.joining(", ", (level == 0 ? "source " : "relation ") + name + "(", ")."));
    }
  }

  /** A value, or a way to compute one. */
  sealed interface Term {
    default Stream<String> variables() {
      if (this instanceof Apply apply) {
        return apply.operands().stream().flatMap(Term::variables);
      }
      return this instanceof Variable variable ? Stream.of(variable.name()) : Stream.empty();
    }
  }

  record Variable(String name) implements Term {
    @Override
    public String toString() {
      return name;
    }
  }

  record Wildcard() implements Term {
    @Override
    public String toString() {
      return "_";
    }
  }

  record Constant(Object value) implements Term {
    @Override
    public String toString() {
      // Bare digits would be a decimal.
      return value instanceof Double number && Double.isFinite(number)
          ? value + "e0"
          : spell(value);
    }
  }

  /** A function, an operator or a comparison. */
  record Apply(String function, List<Term> operands) implements Term, Premise {
    Apply(String function, Term... operands) {
      this(function, List.of(operands));
    }

    @Override
    public String toString() {
      if (function.startsWith("is ")) {
        return operands.get(0) + " " + function;
      }
      return Character.isLetter(function.charAt(0))
          ? function + "(" + commas(operands) + ")"
          : "(" + operands.get(0) + " " + function + " " + operands.get(1) + ")";
    }
  }

  record Aggregate(String function, Term operand) implements Term {
    @Override
    public String toString() {
      return function + "(" + operand + ")";
    }
  }

  /** A part of a body. */
  sealed interface Premise {}

  record Atom(Relation relation, List<Term> arguments, boolean negated) implements Premise {
    @Override
    public String toString() {
      return (negated ? "!" : "") + relation.name() + "(" + commas(arguments) + ")";
    }
  }

  record Assign(Variable target, Term value) implements Premise {
    @Override
    public String toString() {
      return target + " = " + value;
    }
  }

  record Split(Variable target, Term text) implements Premise {
    @Override
    public String toString() {
      return target + " in split(" + text + ", \"|\")";
    }
  }

  record Range(Variable target, Term start, Term stop) implements Premise {
    @Override
    public String toString() {
      return target + " in range(" + start + ", " + stop + ")";
    }
  }

  record Either(List<List<Premise>> alternatives) implements Premise {
    @Override
    public String toString() {
      return alternatives.stream().map(Model::commas).collect(Collectors.joining("; ", "(", ")"));
    }
  }

  /** Binds a variable that has no value yet, and tests anything else. */
  record Among(Term element, List<Term> values) implements Premise {
    @Override
    public String toString() {
      return element + " in (" + commas(values) + ")";
    }
  }

  /** Each premise of the body needs only variables of the premises before it. */
  record Rule(String label, List<Variable> unknowns, List<Atom> heads, List<Premise> body) {
    int level() {
      return heads.get(0).relation().level();
    }

    /** An equality's head holds its two sides, in a relation that is named as the rule is. */
    boolean equates() {
      return heads.get(0).relation().name().equals(label);
    }

    /** The body is turned by the label, since Consort must not care about its order. */
    @Override
    public String toString() {
      if (body.isEmpty()) {
        return commas(heads) + ".";
      }
      List<Premise> turned = new ArrayList<>(body);
      Collections.rotate(turned, label.hashCode());
      String exists = unknowns.isEmpty() ? "" : "exists " + commas(unknowns) + ": ";
      List<Term> sides = heads.get(0).arguments();
      String head = equates() ? sides.get(0) + " = " + sides.get(1) : commas(heads);
      return "[" + label + "] " + exists + head + " :- " + commas(turned) + ".";
    }
  }

  static boolean reads(List<Premise> body, Set<String> relations) {
    return body.stream()
        .anyMatch(
            part ->
                part instanceof Either either
                    ? either.alternatives().stream().anyMatch(each -> reads(each, relations))
                    : part instanceof Atom atom && relations.contains(atom.relation().name()));
  }

  static Relation ints(String name, int width, int level) {
    return new Relation(name, Collections.nCopies(width, Sort.INT), level);
  }

  /** Each letter is a variable. */
  static Atom atom(Relation relation, String variables) {
    return new Atom(
        relation,
        variables.chars().<Term>mapToObj(name -> new Variable(Character.toString(name))).toList(),
        false);
  }

  static Atom negated(Atom atom) {
    return new Atom(atom.relation(), atom.arguments(), true);
  }

  boolean hasEqualities() {
    return rules.stream().anyMatch(Rule::equates);
  }

  /** A value as a fact spells it. */
  static String spell(Object value) {
    if (value instanceof Unknown unknown) {
      return "unknown(" + spell(unknown.name()) + ")";
    }
    if (value instanceof Double number && !Double.isFinite(number)) {
      return "to_float(\"" + value + "\")";
    }
    if (value instanceof Temporal) {
      return (value instanceof LocalDate ? "date" : "timestamp") + "(\"" + text(value) + "\")";
    }
    return value instanceof String text
        ? "\"" + text.replace("\\", "\\\\").replace("\"", "\\\"") + "\""
        : String.valueOf(value);
  }

  /** A value as a cast to text spells it. */
  static String text(Object value) {
    if (value instanceof LocalDateTime time) {
      return time.format(DateTimeFormatter.ISO_LOCAL_DATE_TIME).replace('T', ' ');
    }
    return value instanceof Double ? value.toString().replaceFirst("[.]0$", "") : value.toString();
  }

  private static String commas(List<?> parts) {
    return parts.stream().map(Object::toString).collect(Collectors.joining(", "));
  }

  @Override
  public String toString() {
    return Stream.concat(relations.stream(), rules.stream())
        .map(Object::toString)
        .collect(Collectors.joining("\n", "", "\n"));
  }
}
