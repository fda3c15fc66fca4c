package dev.consort.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Column;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Term;
import dev.consort.algebra.program.Relation;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What views cost to store. That their rows are right is tested against PostgreSQL. */
class LoweringTest {
  private static List<Node> nodes(String query) {
    return Schema.valid("create view v as " + query).nodes();
  }

  private static List<Node> meanings(String text) {
    return Schema.valid(text).nodes().stream().map(Node::meaning).toList();
  }

  /** Each node is written as its name and its number of terms. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "select a from (select x + 1 a from t where k > 0) q, u where a = y; v:1",
        "with w as (select k from t) select a.k from w a, w b; v:1",
        "select x from t union all select y from u; v:2",
        "select x from t union select y from u union select 1; v#distinct1:3 v:1",
        "select x, y from t left join u using (k); v#distinct1:1 v:2",
        "select x, y from t left join u using (k) where y > 0; v:1",
        "select x from t left join u using (k) where u.k is null; v#distinct1:1 v:2",
        "select x, y from t full join u using (k); v#distinct1:1 v#distinct2:1 v:3",
        "select x, n from t left join (select k, count(*) n from u group by k) g using (k);"
            + " v#groups1:1 v:2",
        "select x from t where exists (select 1 from u where u.k = t.k); v#distinct1:1 v:1",
        "select x from t where not exists (select 1 from u where u.k = t.k); v#distinct1:1 v:1",
        "select x from t where k in (select k from u); v#distinct1:1 v:1",
        "select x from t where k in (select k from u group by k having count(*) > 1);"
            + " v#groups1:1 v:1",
        "select x from t where k not in (select k from u); v#distinct1:1 v#distinct2:1 v:1",
        "select x from t where x > (select avg(y) from u where u.k = t.k); v#groups1:1 v:1",
        "select x from t where x > all (select y from u); v#groups1:1 v:1",
        "select (select y from u where u.k = t.k order by date limit 1) from t; v#top1:1 v:2",
        "select x from t where exists (select 1 from u where y > x); v#distinct1:1 v#distinct2:1 v:1",
        "select rank() over (partition by k order by x), sum(x) over (partition by k) from t;"
            + " v#window1:1 v:1",
        "select x from (select x, rank() over (order by k) r from t) q where r <= 3;"
            + " v#window1top:1 v#window1:1 v:1",
        "select x from (select x, rank() over (order by k) r from t) q where r > 3;"
            + " v#window1:1 v:1",
        "select k from t group by k order by k; v#distinct1:1 v:1"
      })
  void storesOnlyWhatItMust(String query, String expected) {
    assertThat(nodes(query))
        .map(node -> node.name() + ":" + node.input().size())
        .containsExactly(expected.split(" "));
  }

  @Test
  void anEqualityInEveryArmOfAnOrBecomesAJoinCondition() {
    Term term =
        nodes("select x from t, u where (t.k = u.k and x = 1) or (y = 2 and u.k = t.k)")
            .get(0)
            .input()
            .get(0);
    assertThat(term.conditions())
        .map(condition -> ((Expr.Call) condition).function())
        .containsExactly(Function.EQUAL, Function.OR);
  }

  @Test
  void aLongChainOfOuterJoinsStoresOnlyTheColumnsThatAreRead() {
    String joins =
        IntStream.range(0, 12)
            .mapToObj(i -> " left join u u%d on u%d.k = t.k".formatted(i, i))
            .collect(Collectors.joining());
    List<Node> nodes = nodes("select u0.y from t" + joins);
    assertThat(nodes).allMatch(node -> node.input().size() <= 16 && node.types().size() <= 2);
    assertThat(nodes).hasSize(4);
  }

  @Test
  void inliningDoesNotGrowExponentially() {
    String steps =
        IntStream.range(0, 30)
            .mapToObj(
                i -> ", w%d as (select a.k + a.k + b.k k from w%d a, w%d b)".formatted(i + 1, i, i))
            .collect(Collectors.joining());
    List<Node> nodes = nodes("with w0 as (select k from t)" + steps + " select k from w30");
    assertThat(nodes.stream().flatMap(node -> node.input().stream()))
        .allMatch(term -> term.atoms().size() <= 32)
        .hasSizeLessThan(30);
  }

  @Test
  void aViewLowersTheSameWhateverSurroundsIt() {
    String view = "create view v as select k, count(*) from t left join u using (k) group by 1;\n";
    assertThat(meanings("create view a as select distinct k from u;\n" + view))
        .endsWith(meanings(view).toArray(Node[]::new));
  }

  @Test
  void aFileAsPeopleSaveItMeansTheSame() {
    String clean = "create view v as select k, 'a\nb' as note from t;";
    String typed =
        """
        \uFEFF-- A note; with a semicolon
        DROP VIEW IF EXISTS public.v CASCADE;;
        CREATE OR REPLACE MATERIALIZED VIEW IF NOT EXISTS public."V" (k) AS (
        \tSELECT\u00A0T."K" /* outer /* nested; */ comment */, 'a
        b' Note FROM public.t
        ) WITH NO DATA
        """;
    assertThat(meanings(typed.replace("\n", "\r\n"))).isEqualTo(meanings(clean));
  }

  @Test
  void viewsComeInAnyOrderAndAtAnyDepth() {
    String chain =
        IntStream.range(0, 500)
            .mapToObj(i -> "create view v%d as select k from v%d;".formatted(i, i + 1))
            .collect(Collectors.joining());
    Views views = Schema.valid(chain + "create view v500 as select k from t");
    assertThat(views.relations()).map(Relation::name).startsWith("v500").endsWith("v0");
    assertThat(views.inputs()).map(Relation::name).containsExactly("t");
  }

  @Test
  void theQueryThatWarmsAProcessUpCompiles() {
    assertThat(Question.sample().columns()).map(Column::name).containsExactly("k", "s", "count");
  }

  @Test
  void namesKeepTheCaseTheyWereQuotedOrDeclaredIn() {
    String view =
        """
        create view v as select species.name, alice.species.name as "Full Name", 1 as Order
        from alice.species""";
    assertThat(Schema.valid(view).relations().get(0).columns())
        .map(Column::name)
        .containsExactly("name", "Full Name", "order");
  }
}
