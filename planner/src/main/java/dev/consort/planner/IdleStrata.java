package dev.consort.planner;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Term;

/**
 * Tells when a change cannot reach the nodes that only conflicts and blanks fill. Most projects
 * have neither, and should run no statement for them.
 */
final class IdleStrata {
  private IdleStrata() {}

  /** Whether each term that reads a change gave no row before it, and gives none now. */
  static boolean staysAsItIs(Stratum stratum, Situation situation) {
    NodeRole role = stratum.nodes().get(0).role();
    return (role.settlesKeys() || role.servesEqualities() || role.kind() == NodeRole.Kind.CLASSES)
        && !(stratum instanceof Stratum.Alternation)
        && stratum.terms().allMatch(term -> isIdle(term, situation));
  }

  private static boolean isIdle(Term term, Situation situation) {
    boolean readsChange = false;
    for (Atom atom : term.atoms()) {
      if (atom instanceof Atom.Read read) {
        String node = read.table().node();
        if (situation.hasChange(node)) {
          readsChange = true;
        } else if (atom instanceof Atom.Scan && situation.rows(node) == 0) {
          return true;
        }
      }
    }
    return !readsChange
        || term.conditions().stream().anyMatch(test -> wantsUnseenNull(test, term, situation));
  }

  private static boolean wantsUnseenNull(Expr test, Term term, Situation situation) {
    if (!(test instanceof Expr.Call call)) {
      return false;
    }
    if (call.function() == Function.OR) {
      return call.arguments().stream().allMatch(each -> wantsUnseenNull(each, term, situation));
    }
    return call.function() == Function.IS_NULL
        && call.arguments().get(0) instanceof Expr.Field field
        && term.atoms().get(field.atom()) instanceof Atom.Scan scan
        && !situation.statistics(scan.table().node()).nullable().get(field.column());
  }
}
