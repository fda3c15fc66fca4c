package dev.consort.rules;

import static dev.consort.rules.Programs.compile;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Column;
import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Compilation;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoweringTest {
  private static final String GRAPH =
      "source edge(a: text, b: text, kind: text). relation path(a: text, b: text).\n";

  private static List<Node> meanings(String... texts) {
    return compile(texts).program().nodes().values().stream().map(Node::meaning).toList();
  }

  @Test
  void sourcesKeepTheirLocationsSelectorsAndOptions() {
    Program program =
        compile(
                """
                source Sale(id: int at "Sale no", day: date) from "s/*.csv" with (NULL = "NA", header = false) by bob.
                source orders(id: int) from table "public.orders".
                source note(gene: int) by bob.
                """)
            .program();
    SourceFeed.External sale = (SourceFeed.External) program.feeds().get("sale");
    assertThat(sale.location()).isEqualTo("s/*.csv");
    assertThat(sale.selectors()).containsExactly("Sale no", "");
    assertThat(sale.options())
        .map(option -> option.name() + "=" + option.value())
        .containsExactly("null=NA", "header=false");
    assertThat(((SourceFeed.External) program.feeds().get("orders")).kind())
        .isEqualTo(SourceFeed.Kind.TABLE);
    assertThat(program.feeds().get("note")).isEqualTo(new SourceFeed.Kept());
  }

  @Test
  void factsAreRowsOfAHiddenSourceInTheirColumnsTypes() {
    String declaration = "relation r(t: text, i: int, f: float, d: decimal(5,2), at: timestamp).";
    Compilation compilation =
        compile(
            declaration,
            """
            r("a\\"\\\\\\n\\u00e9\\d", -9223372036854775808, 0.1, 3, date("2026-01-31")).
            r(at: timestamp("2026-01-31 12:00:00.5"), t: unknown("u"), i: 2.0, f: null, d: -1.5).
            """);
    assertThat(compilation.facts().get("r#facts"))
        .containsExactly(
            Arrays.asList(
                "a\"\\\né\\d",
                Long.MIN_VALUE,
                0.1,
                new BigDecimal("3.00"),
                LocalDate.of(2026, 1, 31).atStartOfDay(),
                null),
            Arrays.asList(
                null,
                2L,
                null,
                new BigDecimal("-1.50"),
                LocalDateTime.parse("2026-01-31T12:00:00.5"),
                "u"));
    assertThat(compile(declaration).program().nodes()).containsOnlyKeys("r");
  }

  @Test
  void definitionsIgnoreNamesOrderFilesAndFacts() {
    assertThat(
            meanings(
                GRAPH
                    + """
                    [base] path(A, B) :- edge(A, B, _), !edge(B, _, "x").
                    [new] exists U: path(A, U) :- edge(A, B, K), C = B || K, C != "".
                    path(A, C) :- path(A, B), path(B, C).
                    path("a", "b").
                    """))
        .isEqualTo(
            meanings(
                "PATH(z, x) :- path(z, y), path(b: x, a: y). path(\"c\", \"d\").",
                "[New] exists A: path(Z, A) :- edge(Z, Y, X), W = Y || X, W != \"\".",
                "path(Q, P) :- edge(b: P, a: Q), !edge(kind: \"x\", a: P). " + GRAPH));
  }

  @Test
  void negationsShareProjectionsAndNeedNoneForAWholeRowOfASet() {
    Program program =
        compile(
                GRAPH
                    + """
                    relation out(a: text).
                    out(A) :- edge(A, B, _), !path(A, B), !edge(_, A, _), !edge(_, B, _).
                    out(A) :- path(A, _), !edge(b: A), !edge(_, A, "x"), !edge(_, A, "X").
                    """)
            .program();
    assertThat(program.nodes().keySet())
        .filteredOn(name -> name.contains("#"))
        .hasSize(3)
        .contains("edge#by_1")
        .allMatch(name -> name.startsWith("edge#by_1"));
  }

  @Test
  void onlyColumnsThatAnUnknownCanReachGetAHiddenOne() {
    Program program =
        compile(
                GRAPH
                    + """
                    relation copied(a: text, b: text). relation joined(a: text). relation computed(a: text).
                    [new] exists U: path(A, U) :- edge(A, _, _).
                    copied(C, A) :- path(A, B), C = B.
                    joined(B) :- path(_, B), edge(B, _, _).
                    computed(to_text(B)) :- path(_, B).
                    """)
            .program();
    assertThat(program.relations())
        .map(relation -> relation.name() + relation.unknowns())
        .containsExactly("computed[]", "copied[0]", "edge[]", "joined[]", "path[1]");
  }

  @Test
  void keywordsAreNames() {
    Program program =
        compile(
                """
                source source(from: int, null: int, in: int).
                relation exists(is: int). relation key(at: int). relation matches(true: int).
                [assert] exists(is) :- source(is, null: not), is is not null, not = is, !matches(is).
                key(by) :- exists(by). assert empty key.
                """)
            .program();
    assertThat(program.nodes().get("exists").reads()).containsExactly("source", "matches");
    assertThat(program.assertions()).hasSize(1);
  }

  @Test
  void thousandsOfRulesAreOrderedWithoutRecursion() {
    StringBuilder chain = new StringBuilder("relation r0(a: int).");
    for (int i = 1; i <= 5000; i++) {
      chain.append("relation r%d(a: int). r%d(A) :- r%d(A).\n".formatted(i, i, i - 1));
    }
    List<Stratum> strata = compile(chain.toString()).program().strata();
    assertThat(strata).hasSize(5001);
    assertThat(strata.get(4321).names()).containsExactly("r4321");
    assertThat(compile(chain + "r0(A) :- r5000(A).").program().strata()).hasSize(1);
    assertThat(Programs.problems(chain + "r0(1) :- !r5000(1).").get(0).notes()).hasSize(21);
  }

  @Test
  void rulesReadViewsButNoCyclePassesThroughOne() {
    Place place = new Place("v.sql", 1, 1, 1);
    List<Column> columns = List.of(new Column("a", Type.TEXT));
    List<Relation> views =
        List.of(new Relation("v", Relation.Kind.VIEW, columns, List.of(), place));
    List<Type> types = List.of(Type.TEXT);
    List<Node> nodes =
        List.of(new Node.Bag("v", types, List.of(Term.copying(Atom.scan("path"), types))));
    Rules above = Programs.parse(GRAPH + "relation top(a: text). top(A) :- v(A).");
    assertThat(above.compile(views, nodes, List.of()).program().nodes().keySet())
        .containsExactly("edge", "path", "v", "top");
    Rules around = Programs.parse(GRAPH + "path(A, A) :- v(A).");
    assertThatThrownBy(() -> around.compile(views, nodes, List.of()))
        .hasMessageContaining("the view `v` depends on itself")
        .hasMessageContaining("a.dl:2:1: `path` reads `v`");
  }

  @Test
  void aBrokenViewOrDeclarationIsReportedOnce() {
    Place place = new Place("v.sql", 1, 1, 1);
    Relation broken = new Relation("v", Relation.Kind.VIEW, List.of(), List.of(), place);
    Problem followOn = Problem.unknownRelation("s").at(place);
    Rules rules = Programs.parse("source s(a: whole). relation r(a: int). r(A) :- v(A).");
    assertThatThrownBy(() -> rules.compile(List.of(broken), List.of(), List.of(followOn)))
        .isInstanceOfSatisfying(
            ConsortException.class,
            refused ->
                assertThat(refused.problems())
                    .map(Problem::message)
                    .containsExactly("unknown type `whole`"));
  }
}
