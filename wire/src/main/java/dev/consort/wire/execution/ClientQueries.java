package dev.consort.wire.execution;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.project.Project;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.status.StatusView;
import dev.consort.project.sync.Compiler;
import dev.consort.project.sync.ProjectClock;
import dev.consort.sql.Question;
import dev.consort.wire.catalogs.CatalogQuery;
import dev.consort.wire.catalogs.CatalogSql;
import dev.consort.wire.catalogs.SystemCatalogs;
import dev.consort.wire.statements.Lexeme;
import dev.consort.wire.statements.QueryText;
import dev.consort.wire.transactions.ClientTransaction;
import dev.consort.wire.transactions.GivenRows;
import dev.consort.wire.types.ResultColumn;
import dev.consort.wire.types.RowTexts;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compiles a session's queries against the version that its transaction reads. */
public final class ClientQueries {
  private final Project project;
  private final ClientTransaction transaction;
  private final SessionFunctions functions;
  private final SystemCatalogs catalogs;

  /** Gives the value of a function such as {@code version()}, as SQL. */
  public interface SessionFunctions {
    /** What the client calls the database. */
    String database();

    /** Null if there is none of that name. The arguments are null if there are no brackets. */
    @Nullable String call(String name, @Nullable List<Lexeme> arguments);
  }

  public ClientQueries(
      Project project,
      ClientTransaction transaction,
      SessionFunctions functions,
      SystemCatalogs catalogs) {
    this.project = project;
    this.transaction = transaction;
    this.functions = functions;
    this.catalogs = catalogs;
  }

  ClientTransaction transaction() {
    return transaction;
  }

  boolean readsCatalogs(List<Lexeme> query) {
    return CatalogSql.readsCatalogs(query, transaction.program());
  }

  boolean callsSessionFunction(List<Lexeme> query) {
    Set<String> called = new HashSet<>();
    QueryText unused =
        write(
            query,
            parameter -> "",
            (name, arguments) -> {
              if (functions.call(name, arguments) != null) {
                called.add(name);
              }
              return null;
            });
    return !called.isEmpty();
  }

  ReadyStatement work(List<Lexeme> query, List<Argument> arguments) {
    if (readsCatalogs(query)) {
      CatalogQuery asked =
          catalogs.prepare(
              transaction.catalog(),
              functions.database(),
              query,
              lexemes -> write(lexemes, index -> arguments.get(index).sql(), functions::call));
      return ReadyStatement.selecting(asked.columns(), (isAlone, rows) -> asked.run(rows));
    }
    List<GivenRows> given = readsStatus(query) ? List.of(transaction.status()) : List.of();
    CompiledQuery compiled =
        compile(
            new QuerySnippet(query, given.stream().map(GivenRows::relation).toList()), arguments);
    RowTexts texts = new RowTexts(compiled.columns());
    return ReadyStatement.selecting(
        ResultColumn.of(compiled.columns()),
        (isAlone, rows) -> {
          if (isAlone && given.isEmpty()) {
            compiled.runAlone(project, transaction, row -> rows.accept(texts.of(row)));
          } else {
            compiled.run(transaction, given, row -> rows.accept(texts.of(row)));
          }
        });
  }

  CompiledQuery compile(QuerySnippet query, List<Argument> arguments) {
    return compile(query, index -> arguments.get(index).sql());
  }

  /** The parameters are given as SQL. */
  CompiledQuery compile(QuerySnippet query, IntFunction<String> parameters) {
    Catalog catalog = transaction.catalog();
    Program program = with(query.extra(), catalog.program());
    QueryText text = write(query.lexemes(), parameters, functions::call);
    try {
      Question question =
          Question.compile(
              text.file(),
              program,
              () -> Compiler.sqlFiles(catalog.files()),
              catalog::typeSettings);
      Question timed = question.readsClock() ? question.at(transaction.time()) : question;
      return new CompiledQuery(ProjectClock.in(timed, catalog), text, program);
    } catch (ConsortException failure) {
      throw text.locate(failure);
    }
  }

  private boolean readsStatus(List<Lexeme> query) {
    return query.stream()
            .flatMap(Lexeme::parts)
            .anyMatch(part -> part.isName() && part.text().equals(StatusView.RELATION.name()))
        && !StatusView.isHiddenBy(transaction.program());
  }

  private static Program with(List<Relation> extra, Program program) {
    if (extra.isEmpty()) {
      return program;
    }
    return new Program(
        program.strata(),
        Stream.concat(program.relations().stream(), extra.stream()).toList(),
        program.feeds(),
        program.assertions(),
        program.governance());
  }

  private static QueryText write(
      List<Lexeme> query,
      IntFunction<String> parameters,
      BiFunction<String, @Nullable List<Lexeme>, @Nullable String> functions) {
    return new QueryText(
        query,
        new QueryText.Substitutes() {
          @Override
          public String parameter(Lexeme parameter) {
            return parameters.apply(parameter.parameter());
          }

          @Override
          public @Nullable String function(String name, @Nullable List<Lexeme> arguments) {
            return functions.apply(name, arguments);
          }
        });
  }
}
