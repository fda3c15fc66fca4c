package dev.consort.planner.equivalence;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Gives an expression one spelling among those that differ only in the order of operands. */
public final class Spellings {
  /** Calls, then fields by atom and column, then constants. */
  static final Comparator<Expr> ORDER = Spellings::compare;

  private Spellings() {}

  /** With {@code >} turned round, and operands whose order means nothing sorted. */
  public static Expr tidy(Expr expr) {
    return expr.rewrite(part -> part instanceof Expr.Call call ? tidyCall(call) : part);
  }

  /** By their keys, which need not be written to compare a field. */
  private static int compare(Expr one, Expr other) {
    if (one instanceof Expr.Field left && other instanceof Expr.Field right) {
      return left.atom() == right.atom()
          ? Integer.compare(left.column(), right.column())
          : Integer.compare(left.atom(), right.atom());
    } else if (one instanceof Expr.Field) {
      return other instanceof Expr.Call ? 1 : -1;
    } else if (other instanceof Expr.Field) {
      return one instanceof Expr.Call ? -1 : 1;
    }
    return key(one).compareTo(key(other));
  }

  private static Expr tidyCall(Expr.Call call) {
    List<Expr> operands = call.arguments();
    if (call.function() == Function.GREATER) {
      return Expr.test(Function.LESS, operands.get(1), operands.get(0));
    }
    if (call.function() == Function.GREATER_OR_EQUAL) {
      return Expr.test(Function.LESS_OR_EQUAL, operands.get(1), operands.get(0));
    }
    if (!isSymmetric(call)) {
      return call;
    }
    Expr[] sorted = operands.toArray(new Expr[0]);
    Arrays.sort(sorted, ORDER);
    return new Expr.Call(call.function(), List.of(sorted), call.type());
  }

  static boolean isSymmetric(Expr.Call call) {
    return switch (call.function()) {
      case EQUAL, NOT_EQUAL, SAME -> true;
      case AND, OR -> !call.canFail();
      default -> false;
    };
  }

  /** The operands of a call of this function, or none for any other expression. */
  public static List<Expr> operands(Expr expr, Function function) {
    return expr instanceof Expr.Call call && call.function() == function
        ? call.arguments()
        : List.of();
  }

  /** A text that only equal expressions share. */
  static String key(Expr expr) {
    StringBuilder text = new StringBuilder();
    append(expr, text);
    return text.toString();
  }

  /** A text that only equal terms share, their coefficients and origins aside. */
  static String key(Term term) {
    StringBuilder text = new StringBuilder();
    for (Atom atom : term.atoms()) {
      text.append(label(atom));
      appendAll(atom.expressions(), text);
    }
    appendAll(term.conditions(), text);
    appendAll(term.head(), text);
    return text.toString();
  }

  /** What an atom is, apart from its expressions. */
  static String label(Atom atom) {
    return atom instanceof Atom.Read read
        ? (read instanceof Atom.Scan ? "+" : "!")
            + read.table().node()
            + '\0'
            + read.table().part()
            + '\0'
            + read.reading()
        : ((Atom.Generator) atom).function();
  }

  /** In {@link #ORDER}, with each key written once. */
  static List<Expr> sorted(Collection<Expr> exprs) {
    List<Map.Entry<String, Expr>> keyed = new ArrayList<>();
    for (Expr expr : exprs) {
      keyed.add(Map.entry(key(expr), expr));
    }
    keyed.sort(Map.Entry.comparingByKey());
    return keyed.stream().map(Map.Entry::getValue).toList();
  }

  private static void appendAll(List<Expr> exprs, StringBuilder text) {
    text.append('[');
    for (Expr expr : exprs) {
      append(expr, text);
    }
    text.append(']');
  }

  private static void append(Expr expr, StringBuilder text) {
    if (expr instanceof Expr.Field field) {
      text.append('f').append((char) ('0' + field.atom())).append((char) ('1' + field.column()));
    } else if (expr instanceof Expr.Call call) {
      text.append('(').append(call.function()).append(' ').append(call.type());
      appendAll(call.arguments(), text);
    } else {
      Object value = ((Expr.Literal) expr).value();
      String written = String.valueOf(value);
      text.append('~').append(expr.type()).append(' ');
      text.append(value == null ? -1 : written.length()).append(':').append(written);
    }
  }
}
