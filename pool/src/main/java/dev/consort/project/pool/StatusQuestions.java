package dev.consort.project.pool;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.status.Freshness;
import dev.consort.project.status.StatusView;
import dev.consort.project.sync.Compiler;
import dev.consort.sql.Question;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lets a query read {@code consort_status}, as a result of its own that lists the view's rows. */
final class StatusQuestions {
  private static final Relation VIEW = StatusView.RELATION;

  private StatusQuestions() {}

  static Question compile(ProgramFile query, Catalog catalog, Freshness freshness) {
    Program program = catalog.program();
    Supplier<List<ProgramFile>> files = () -> Compiler.sqlFiles(catalog.files());
    if (!query.text().toLowerCase(Locale.ROOT).contains(VIEW.name())
        || StatusView.isHiddenBy(program)) {
      return Question.compile(query, program, files, catalog::typeSettings);
    }
    Question question = Question.compile(query, withView(program), files, catalog::typeSettings);
    List<Node> nodes = new ArrayList<>(List.of(listing(StatusView.rows(catalog, freshness))));
    nodes.addAll(question.nodes());
    return new Question(question.columns(), nodes, question.order());
  }

  private static Program withView(Program program) {
    List<Relation> relations =
        Stream.concat(program.relations().stream(), Stream.of(VIEW)).toList();
    return new Program(
        program.strata(), relations, program.feeds(), program.assertions(), program.governance());
  }

  private static Node listing(List<@Nullable Object[]> rows) {
    List<Type> types = VIEW.storedTypes();
    List<Term> terms = new ArrayList<>();
    for (@Nullable Object[] row : rows) {
      List<Expr> values = new ArrayList<>();
      types.forEach(type -> values.add(new Expr.Literal(row[values.size()], type)));
      terms.add(Term.of(List.of(), List.of(), values));
    }
    return new Node.Bag(VIEW.node(), types, terms);
  }
}
