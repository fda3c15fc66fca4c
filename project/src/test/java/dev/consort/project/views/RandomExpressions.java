package dev.consort.project.views;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Seeded expressions, in every spelling of each form. Brackets are left out at random, so
 * precedence decides what they mean, and whether they are valid at all.
 */
final class RandomExpressions {
  /** A capital after {@code #} stands for a type: here an int, numeric, text, bool or date. */
  private static final Pattern HOLE = Pattern.compile("#([A-Z])");

  private static final Map<String, List<String>> LEAVES =
      Map.of(
          "I", forms("k; x; b.y; 2; -3; 0; NULL::int; int '4'; CAST('5' AS bigint); '1'::int8"),
          "N", forms("price; 1.5; -.25; 2.; 1e1; numeric '0.50'; CAST('7' AS decimal(4, 1))"),
          "T",
              forms(
                  "s; 'ant'::text; text 'a%'; E'o\\'é'::varchar; $$Bee$$::text; CAST(')' AS text)"),
          "B", forms("flag; true; false; NULL::bool; bool 't'; CAST('no' AS boolean)"),
          "D", forms("day; date '2024-02-29'; '2024-03-01'::date; CAST('2024-01-31' AS date)"));

  private static final Map<String, List<String>> FORMS =
      Map.of(
          "I",
          forms(
              """
              #I + #I; #I - #I; #I * #I; #I / nullif(#I, 0); #I % 3; mod(#I, 3); - #I; + #I; abs(#I)
              #I OPERATOR(pg_catalog.-) #I; #B::int; CAST(#B AS integer); #N::bigint; CAST(#N AS int8)
              length(#T); position(#T IN #T); strpos(#T, #T); #D - #D; coalesce(#I, #I)
              CASE WHEN #B THEN #I ELSE #I END; CASE #I WHEN #I THEN #I WHEN 2 THEN 0 END
              greatest(#I, #I); extract(month FROM #D)::int; (SELECT #I); (#I ^ 2)::int
              (SELECT count(*) FROM c WHERE j < #I)"""),
          "N",
          forms(
              """
              #N + #I; #N - #N; #I * #N; - #N; round(#N, 1); trunc(#N); #I::numeric
              CAST(#I AS numeric(12, 2)); #N::dec(12, 1); nullif(#N, #I); least(#N, #I)"""),
          "T",
          forms(
              """
              #T || #T; #T || #I; #I || #T; #I::text; CAST(#B AS text); #T::varchar(2); concat(#T, #I)
              CAST(#D AS character varying); substring(#T FROM 2 FOR 2); substring(#T FOR 2)
              substring(#T, 2); trim(LEADING 'a' FROM #T); ltrim(#T, 'a'); trim(BOTH FROM #T)
              trim(TRAILING FROM #T, 't'); overlay(#T PLACING #T FROM 2 FOR 1); left(#T, #I)
              #T COLLATE "C"; pg_catalog.md5(#T); CASE WHEN #B THEN #T END; to_char(#D + interval '0 days', 'MM')"""),
          "B",
          forms(
              """
              #I = #I; #I <> #N; #I != #I; #N < #I; #T >= #T; #D <= #D; #B = #B; #B > #B; #B AND #B
              #B OR #B; NOT #B; #I IS NULL; #T ISNULL; #B NOTNULL; #B IS NOT NULL; #B IS TRUE
              #B IS NOT FALSE; #B IS UNKNOWN; #I IS DISTINCT FROM #I; #B IS NOT DISTINCT FROM #B
              #I BETWEEN #I AND #I; #B NOT BETWEEN #B AND #B; #N BETWEEN SYMMETRIC #I AND #I
              #I IN (#I, 2); #B NOT IN (#B); #I = ANY (ARRAY[#I, 2]); #I >= ALL ('{1,2}')
              #T LIKE 'a%'; #T ~~ '%e_'; #T NOT ILIKE 'b%'; #T !~~* 'b%'; #T LIKE 'a!%' ESCAPE '!'
              #T SIMILAR TO '(a|B)%'; #T ~ '^a'; #T !~* 'E$'; #T LIKE ANY (ARRAY['a%', '%e'])
              (#I, #T) = (#I, #T); ROW(#I, #I) <> ROW(#I, 2); (#I, #B) IN ((1, true), (#I, #B))
              (#I, #T) < (#I, #T); (#N, #B) >= (#I, #B); (#I, #D) IS NOT NULL
              #I IN (SELECT j FROM c); #I < SOME (SELECT j FROM c); EXISTS (SELECT FROM c WHERE j = #I)"""),
          "D",
          forms(
              """
              #D + #I::int % 9; #D - 7; (#D + interval '1' month)::date; coalesce(#D, #D)
              CAST(#D - '36 hours'::interval AS date); date(#D::timestamp without time zone)"""));

  private final Random random;
  private final String wanted;
  private final Map<String, List<String>> leaves;
  private final Map<String, List<String>> others;

  private RandomExpressions(
      long seed,
      String wanted,
      Map<String, List<String>> leaves,
      Map<String, List<String>> others) {
    this.random = new Random(seed);
    this.wanted = wanted;
    this.leaves = leaves;
    this.others = others;
  }

  /** Over {@code a JOIN b USING (k, s)} of {@link SmallTables}. */
  static RandomExpressions ofBasicTypes(long seed) {
    return new RandomExpressions(seed, "INTBBBD", LEAVES, FORMS);
  }

  /** Over the table {@code a} of {@link TypedTwins}, in the forms of {@code types/forms.txt}. */
  static RandomExpressions ofAllTypes(long seed) throws IOException {
    Map<String, List<String>> leaves = new TreeMap<>();
    Map<String, List<String>> others = new TreeMap<>();
    for (String line : TypedTwins.lines("forms.txt")) {
      List<String> forms = forms(line.substring(2));
      (HOLE.matcher(line).find() ? others : leaves)
          .computeIfAbsent(line.substring(0, 1), type -> new ArrayList<>())
          .addAll(forms);
    }
    return new RandomExpressions(seed, String.join("", others.keySet()) + "BB", leaves, others);
  }

  String next() {
    return of(String.valueOf(wanted.charAt(random.nextInt(wanted.length()))), 3);
  }

  private String of(String type, int depth) {
    List<String> forms = (depth == 0 ? leaves : others).get(type);
    return HOLE.matcher(forms.get(random.nextInt(forms.size())))
        .replaceAll(
            hole -> {
              String part = of(hole.group(1), random.nextInt(4) == 0 ? 0 : depth - 1);
              return Matcher.quoteReplacement(random.nextInt(3) == 0 ? "(" + part + ")" : part);
            });
  }

  private static List<String> forms(String list) {
    return List.of(list.split("; |\n", -1));
  }
}
