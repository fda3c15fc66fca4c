package dev.consort.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.algebra.TypeNames;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.TypeSettings;
import java.util.List;
import java.util.Map;

/** The sources that these tests' views read. */
final class Schema {
  static final List<Relation> SOURCES =
      List.of(
          source("t", column("k", Type.INT), column("x", Type.INT), column("s", Type.TEXT)),
          source("u", column("k", Type.INT), column("y", Type.INT), column("date", Type.DATE)),
          source("alice.species", column("Name", Type.TEXT)));

  private Schema() {}

  static Views compile(String text) {
    return Views.compile(
        List.of(new ProgramFile("views.sql", text)),
        SOURCES,
        Map.of(),
        Map.of(),
        TypeNames.DEFAULT);
  }

  static Question ask(String query) {
    var program = new Program(List.of(), SOURCES, Map.of(), List.of(), Governance.NONE);
    return Question.compile(
        new ProgramFile("query", query), program, List::of, () -> TypeSettings.DEFAULT);
  }

  static Views valid(String text) {
    Views views = compile(text);
    assertThat(views.problems()).isEmpty();
    return views;
  }

  private static Relation source(String name, Column... columns) {
    return new Relation(name, Relation.Kind.SOURCE, List.of(columns), List.of(), Place.NOWHERE);
  }

  private static Column column(String name, Type type) {
    return new Column(name, type);
  }
}
