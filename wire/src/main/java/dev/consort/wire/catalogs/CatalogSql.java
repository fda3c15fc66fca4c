package dev.consort.wire.catalogs;

import dev.consort.algebra.program.Program;
import dev.consort.wire.errors.SqlState;
import dev.consort.wire.statements.Lexeme;
import dev.consort.wire.statements.QueryText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Respells PostgreSQL's queries of the catalogs for DuckDB, over what {@code schema.sql} makes. */
public final class CatalogSql {
  static final String SCHEMA = readSchema();

  /** Before the name of each function that stands in for one of PostgreSQL's. */
  private static final String OWN = "pg_own_";

  private static final Set<String> TABLES = namesAfter("(?:TABLE|VIEW) (?=pg_)");
  private static final Set<String> FUNCTIONS = namesAfter("MACRO " + OWN);

  /** Those that queries of the project have too. */
  private static final Set<String> COMMON =
      Set.of("quote_ident", "array_upper", "array_remove", "json_build_object");

  private static final Map<String, String> TYPES =
      Map.of("oid", "bigint", "name", "text", "char", "text", "xid", "bigint");

  private final Set<String> forbidden;

  /** It refuses the functions that are named. */
  CatalogSql(Set<String> forbidden) {
    this.forbidden = forbidden;
  }

  /** Whether a query names a catalog, or a function of theirs, that the project does not hide. */
  public static boolean readsCatalogs(List<Lexeme> query, Program program) {
    for (int at = 0; at < query.size(); at++) {
      Lexeme lexeme = query.get(at);
      Lexeme next = Lexeme.at(query, at + 1);
      String name = lexeme.isName() ? lexeme.text() : "";
      if ((name.equals("information_schema") && next.is("."))
          || (TABLES.contains(name) && program.relation(name).isEmpty())
          || (FUNCTIONS.contains(name) && !COMMON.contains(name) && next.is("("))
          || (name.matches("reg(class|type|namespace)") && Lexeme.at(query, at - 1).is("::", "."))
          || readsCatalogs(lexeme.inside(), program)) {
        return true;
      }
    }
    return false;
  }

  String write(List<Lexeme> written) {
    List<Lexeme> lexemes = withoutNoise(written);
    // A part is a whole operand, such as `a.b`, `f(x)` or `x[1]`, or else one lexeme.
    List<String> parts = new ArrayList<>();
    for (int at = 0; at < lexemes.size(); at++) {
      Lexeme lexeme = lexemes.get(at);
      Lexeme previous = Lexeme.at(lexemes, at - 1);
      Lexeme next = Lexeme.at(lexemes, at + 1);
      if (lexeme.is("::") && next.isName() && at > 0) {
        String operand = parts.remove(parts.size() - 1);
        boolean isLiteral = previous.kind() == Lexeme.Kind.STRING;
        parts.add(cast(operand, next.text(), isLiteral, Lexeme.at(lexemes, at + 2).is("[")));
        at++;
      } else if (lexeme.is("~", "!~", "~*", "!~*") && next.kind() == Lexeme.Kind.STRING) {
        // DuckDB's operator must match the whole text.
        String flags = lexeme.text().endsWith("*") ? "(?si)" : "(?s)";
        parts.add(lexeme.text().replace("*", "") + literal(flags + ".*(?:" + next.text() + ").*"));
        at++;
      } else if (lexeme.kind() == Lexeme.Kind.STRING && previous.is("like", "ilike")) {
        parts.add(literal(lexeme.text()) + (next.is("escape") ? "" : " ESCAPE '\\'"));
      } else if (lexeme.is("cast") && next.is("(") && isCastByName(next.inside())) {
        List<Lexeme> inside = new ArrayList<>(next.inside());
        inside.set(inside.size() - 2, Lexeme.sql("::"));
        parts.add("(" + write(inside) + ")");
        at++;
      } else if (at > 0 && continuesOperand(previous, lexeme)) {
        parts.add(parts.remove(parts.size() - 1) + " " + write(lexeme, previous, next));
      } else {
        parts.add(write(lexeme, previous, next));
      }
    }
    return String.join(" ", parts);
  }

  private String write(Lexeme lexeme, Lexeme previous, Lexeme next) {
    String text = lexeme.text();
    if (lexeme.isName() && next.is("(") && forbidden.contains(text.toLowerCase(Locale.ROOT))) {
      throw SqlState.UNKNOWN_FUNCTION.saying("the catalogs have no function `" + text + "`");
    } else if (lexeme.isName() && next.is("(") && FUNCTIONS.contains(text)) {
      return OWN + text;
    } else if (lexeme.isName() && text.equals("information_schema") && next.is(".")) {
      return "standard";
    }
    return switch (lexeme.kind()) {
      case WORD -> previous.is(".") ? QueryText.quoted(text) : text;
      case NUMBER, SYMBOL, PARAMETER -> text;
      case NAME -> QueryText.quoted(text);
      case STRING -> literal(text.replaceFirst("^\\{([\\d,]+)}$", "[$1]"));
      case GROUP -> text + write(lexeme.inside()) + (lexeme.is("(") ? ")" : "]");
    };
  }

  private static boolean continuesOperand(Lexeme previous, Lexeme lexeme) {
    boolean isCall =
        lexeme.is("(")
            && previous.isName()
            && !previous.is("select", "where", "and", "or", "not", "on", "when", "then", "else");
    return isCall || lexeme.is(".", "[") || previous.is(".");
  }

  /** {@code CAST(x AS regclass)} and the like. */
  private static boolean isCastByName(List<Lexeme> inside) {
    String type = Lexeme.at(inside, inside.size() - 1).text();
    return Lexeme.at(inside, inside.size() - 2).is("as")
        && (type.startsWith("reg") || TYPES.containsKey(type));
  }

  /** A name that is cast to {@code regclass} or its like gives a number, and a number its name. */
  private static String cast(String operand, String type, boolean isLiteral, boolean isArray) {
    if (!type.startsWith("reg")) {
      return operand + "::" + TYPES.getOrDefault(type, type);
    } else if (isArray) {
      return operand + "::text";
    }
    return OWN + (isLiteral ? "require_" : "name_") + type + "(" + operand + ")";
  }

  /** Without {@code pg_catalog.}, {@code COLLATE} and the wrapping of {@code OPERATOR(…)}. */
  private static List<Lexeme> withoutNoise(List<Lexeme> written) {
    List<Lexeme> lexemes = new ArrayList<>();
    for (int at = 0; at < written.size(); at++) {
      Lexeme lexeme = written.get(at);
      Lexeme next = Lexeme.at(written, at + 1);
      boolean isOfFunction = Lexeme.at(written, at + 3).is("(") && lexeme.is("information_schema");
      if (next.is(".")
          && (isOfFunction || (lexeme.isName() && lexeme.text().equals("pg_catalog")))) {
        at++;
      } else if (lexeme.is("collate")) {
        at += Lexeme.at(written, at + 2).is(".") ? 3 : 1;
      } else if (lexeme.is("operator") && next.is("(")) {
        lexemes.add(Lexeme.at(next.inside(), next.inside().size() - 1));
        at++;
      } else {
        lexemes.add(lexeme);
      }
    }
    return lexemes;
  }

  static String literal(String value) {
    return "'" + value.replace("'", "''") + "'";
  }

  private static Set<String> namesAfter(String start) {
    return Pattern.compile("CREATE " + start + "(\\w+)")
        .matcher(SCHEMA)
        .results()
        .map(found -> found.group(1))
        .collect(Collectors.toSet());
  }

  private static String readSchema() {
    try (InputStream text = CatalogSql.class.getResourceAsStream("schema.sql")) {
      return new String(Objects.requireNonNull(text).readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
