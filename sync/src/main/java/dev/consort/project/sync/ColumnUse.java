package dev.consort.project.sync;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Column;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.Term;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.project.sources.TableSource;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Tells which of a table source's columns may go missing, or hold misfits, without harm. */
final class ColumnUse {
  private ColumnUse() {}

  /**
   * The columns that nothing reads or shares. A column that has just been declared is not among
   * them, so that a slip in its name or its type is still an error.
   */
  static Set<Integer> unread(Program before, Program program, TableSource source) {
    Relation relation = source.relation();
    Set<Integer> unread = declaredAsBefore(before, source);
    if (program.governance().network().shares().stream()
        .anyMatch(share -> Relation.nodeOf(share.relation()).equals(relation.node()))) {
      return Set.of();
    }
    String node = program.sourceNode(relation);
    for (Node reader : program.nodes().values()) {
      for (Term term : reader.input()) {
        term.expressions()
            .flatMap(Expr::fields)
            .filter(
                field ->
                    term.atoms().get(field.atom()) instanceof Atom.Read read
                        && read.table().node().equals(node))
            .forEach(field -> unread.remove(field.column()));
      }
    }
    return unread;
  }

  private static Set<Integer> declaredAsBefore(Program before, TableSource source) {
    Set<Integer> same = new TreeSet<>();
    Relation old = before.relation(source.relation().name()).orElse(null);
    if (old != null
        && before.feed(old) instanceof SourceFeed.External feed
        && feed.kind() == SourceFeed.Kind.TABLE
        && feed.location().equals(source.feed().location())) {
      List<Column> columns = source.relation().columns();
      for (int position = 0; position < columns.size(); position++) {
        int former = old.columns().indexOf(columns.get(position));
        if (former >= 0
            && feed.selectors().get(former).equals(source.feed().selectors().get(position))) {
          same.add(position);
        }
      }
    }
    return same;
  }
}
