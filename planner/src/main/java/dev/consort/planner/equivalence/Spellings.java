package dev.consort.planner.equivalence;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Term;
import java.util.Comparator;
import java.util.List;

/** Gives an expression one spelling among those that differ only in the order of operands. */
public final class Spellings {
  /** Calls, then fields by atom and column, then constants. */
  static final Comparator<Expr> ORDER = Comparator.comparing(Spellings::key);

  private Spellings() {}

  /** With {@code >} turned round, and operands whose order means nothing sorted. */
  public static Expr tidy(Expr expr) {
    return expr.rewrite(part -> part instanceof Expr.Call call ? tidyCall(call) : part);
  }

  private static Expr tidyCall(Expr.Call call) {
    List<Expr> operands = call.arguments();
    if (call.function() == Function.GREATER) {
      return Expr.test(Function.LESS, operands.get(1), operands.get(0));
    }
    if (call.function() == Function.GREATER_OR_EQUAL) {
      return Expr.test(Function.LESS_OR_EQUAL, operands.get(1), operands.get(0));
    }
    return isSymmetric(call)
        ? new Expr.Call(call.function(), operands.stream().sorted(ORDER).toList(), call.type())
        : call;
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

  private static void appendAll(List<Expr> exprs, StringBuilder text) {
    text.append('[');
    exprs.forEach(expr -> append(expr, text));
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
