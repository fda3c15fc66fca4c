package dev.consort.sql.rewrites;

import static dev.consort.algebra.functions.Functions.call;

import dev.consort.algebra.Expr;
import java.util.stream.Stream;

/** Quotes values and names as SQL, the way that PostgreSQL does. */
final class Quoting {
  private static final Expr BACKSLASH = Expr.of("\\");
  private static final Expr QUOTE = Expr.of("'");
  private static final Expr DOUBLE_QUOTE = Expr.of("\"");

  /** The keywords that PostgreSQL 15 does not take for a name everywhere. */
  private static final String KEYWORDS =
      """
      all analyse analyze and any array as asc asymmetric authorization between bigint binary bit
      boolean both case cast char character check coalesce collate collation column concurrently
      constraint create cross current_catalog current_date current_role current_schema
      current_time current_timestamp current_user dec decimal default deferrable desc distinct do
      else end except exists extract false fetch float for foreign freeze from full grant
      greatest group grouping having ilike in initially inner inout int integer intersect
      interval into is isnull join lateral leading least left like limit localtime localtimestamp
      national natural nchar none normalize not notnull null nullif numeric offset on only or
      order out outer overlaps overlay placing position precision primary real references
      returning right row select session_user setof similar smallint some substring symmetric
      table tablesample then time timestamp to trailing treat trim true union unique user using
      values varchar variadic verbose when where window with xmlattributes xmlconcat xmlelement
      xmlexists xmlforest xmlnamespaces xmlparse xmlpi xmlroot xmlserialize xmltable""";

  private Quoting() {}

  static Expr literal(Expr text) {
    Expr escapes = call(">", call("strpos", text, BACKSLASH), Expr.of(0));
    Expr doubled =
        call("replace", call("replace", text, QUOTE, Expr.of("''")), BACKSLASH, Expr.of("\\\\"));
    return call("||", call("||", call("case", escapes, Expr.of("E'"), QUOTE), doubled), QUOTE);
  }

  static Expr literalOrNull(Expr text) {
    return call("coalesce", literal(text), Expr.of("NULL"));
  }

  static Expr name(Expr text) {
    Stream<Expr> keywords = Stream.of(KEYWORDS.split("\\s")).map(Expr::of);
    Expr isPlain =
        call(
            "and",
            call("~", text, Expr.of("^[a-z_][a-z0-9_]*$")),
            call("not in", Stream.concat(Stream.of(text), keywords).toList()));
    Expr doubled = call("replace", text, DOUBLE_QUOTE, Expr.of("\"\""));
    return call("case", isPlain, text, call("||", call("||", DOUBLE_QUOTE, doubled), DOUBLE_QUOTE));
  }
}
