package dev.consort.sql.syntax;

import dev.consort.sql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Rewrites a query's tokens into forms that Calcite parses with PostgreSQL's meaning.
 *
 * <pre>
 * SELECT DISTINCT ON (a) b         SELECT "distinct on"(a), b
 * string_agg(a, b ORDER BY c)      string_agg(a, b) WITHIN GROUP (ORDER BY c)
 * extract(year FROM a)             extract('year', a)
 * trim(LEADING a FROM b)           ltrim(b, a)
 * a = ANY (ARRAY[1, 2])            a IN (1, 2)
 * </pre>
 */
final class Respelling {
  private final List<Token> tokens;
  private final List<Token> done = new ArrayList<>();

  private Respelling(List<Token> tokens) {
    this.tokens = tokens;
  }

  static List<Token> respell(List<Token> tokens) {
    Respelling respelling = new Respelling(Keywords.classify(TypeNames.respell(tokens)));
    for (int i = 0; i < respelling.tokens.size(); ) {
      i += respelling.step(i);
    }
    return Operators.respell(
        respelling.done.stream()
            .map(
                token ->
                    token.kind() == Kind.GROUP ? token.holding(respell(token.inside())) : token)
            .toList());
  }

  /** Respells what starts at an index, and says how many tokens that took. */
  private int step(int index) {
    Token token = tokens.get(index);
    Token previous = Token.at(tokens, index - 1);
    Token next = Token.at(tokens, index + 1);
    Token third = Token.at(tokens, index + 2);
    if (token.is("distinct") && next.is("on") && third.is("(")) {
      done.addAll(List.of(token.as(Kind.NAME, Syntax.DISTINCT_ON), third, comma(third)));
      return 3;
    } else if (previous.is("as") && token.text().equals("materialized") && next.is("(")) {
      return 1;
    } else if (previous.is("as") && token.text().equals("not") && third.is("(")) {
      return 2;
    } else if (token.is("collate")) {
      if (!List.of("C", "POSIX", "ucs_basic").contains(next.text())) {
        throw token.unsupported("a collation other than \"C\"");
      }
      return 2;
    } else if (token.is("isnull", "notnull")) {
      addKeywords(token, token.is("isnull") ? "is null" : "is not null");
      return 1;
    } else if (previous.is("first", "next") && token.is("row", "rows") && next.is("only", "with")) {
      done.add(token.as(Kind.NUMBER, "1"));
    } else if (isArray(third) && (token.is("=") ? next.is("any") : isNotAll(token, next))) {
      addKeywords(token, token.is("=") ? "in" : "not in");
      done.add(third.holding(third.inside().get(1).inside()));
      return 3;
    } else if (token.is("exists") && Token.at(next.inside(), 1).is("from")) {
      List<Token> query = new ArrayList<>(next.inside());
      query.add(1, query.get(1).as(Kind.NUMBER, "1"));
      done.addAll(List.of(token, next.holding(query)));
      return 2;
    } else if (token.is("where") && lacksFrom(index)) {
      addKeywords(token, "from");
      done.add(
          token.holding(List.of(token.as(Kind.KEYWORD, "select"), token.as(Kind.NUMBER, "1"))));
    } else if (token.is("values")) {
      refuseRowsAsCells(index);
    } else if (token.is("[")) {
      throw token.unsupported("a subscript");
    } else if (token.kind() == Kind.NAME && next.is("(")) {
      call(token, next);
      return 2;
    }
    done.add(token);
    return 1;
  }

  /** Calcite reads {@code VALUES (row(1, 2))} and {@code VALUES ((1, 2))} as two columns or one. */
  private void refuseRowsAsCells(int values) {
    for (int i = values; Token.at(tokens, i).is("values", ","); i += 2) {
      List<Token> cell = Token.at(tokens, i + 1).inside();
      while (cell.size() == 1 && cell.get(0).is("(")) {
        Token group = cell.get(0);
        cell = group.inside();
        if (find(cell, ",") > 0 && !cell.get(0).is("select", "with", "values")) {
          throw group.unsupported("a row as a value");
        }
      }
      if (Token.at(cell, 0).is("row") && Token.at(cell, 1).is("(")) {
        throw cell.get(0).unsupported("a row as a value");
      }
    }
  }

  /** Whether a WHERE follows a select list directly, which Calcite does not allow. */
  private boolean lacksFrom(int where) {
    for (int i = where - 1; i >= 0; i--) {
      if (tokens.get(i).is("select", "from") && !Token.at(tokens, i - 1).is("distinct")) {
        return tokens.get(i).is("select") && !tokens.get(where - 1).is("*");
      }
    }
    return false;
  }

  private static boolean isArray(Token group) {
    List<Token> inside = group.inside();
    return inside.size() == 2 && inside.get(0).is("array") && inside.get(1).is("[");
  }

  private static boolean isNotAll(Token operator, Token quantifier) {
    return operator.is("<>", "!=") && quantifier.is("all");
  }

  private void call(Token name, Token group) {
    List<Token> inside = group.inside();
    int order = find(inside, "order");
    if (order > 0 && Token.at(inside, order + 1).is("by")) {
      addCall(name, group, inside.subList(0, order));
      addKeywords(inside.get(order), "within group");
      done.add(group.holding(inside.subList(order, inside.size())));
      return;
    }
    switch (name.text()) {
      case "extract" -> {
        if (!Token.at(inside, 1).is("from")) {
          throw name.error("expected `extract(field FROM value)`");
        }
        Token field = inside.get(0).as(Kind.STRING, inside.get(0).text());
        addCall(name, group, List.of(field), inside.subList(2, inside.size()));
      }
      case "position" ->
          addCall(name, group, inside.stream().map(it -> it.is("in") ? comma(it) : it).toList());
      case "trim" -> {
        Token side = Token.at(inside, 0);
        String function = side.is("leading") ? "ltrim" : side.is("trailing") ? "rtrim" : "btrim";
        List<Token> rest =
            inside.subList(side.is("leading", "trailing", "both") ? 1 : 0, inside.size());
        reversed(name.as(Kind.NAME, function), group, rest, find(rest, "from"));
      }
      case "substring", "overlay" -> addCall(name, group, withCommas(inside));
      case "xmlelement", "xmlforest", "xmlparse", "xmlserialize", "xmlroot", "xmlpi" ->
          throw name.unsupported("`" + name.text() + "`");
      default -> addCall(name, group, inside);
    }
  }

  /** The arguments of {@code substring(a FROM b FOR c)} and its like. */
  private static List<Token> withCommas(List<Token> inside) {
    int from = find(inside, "from");
    int length = find(inside, "for");
    if (length >= 0 && from > length) {
      throw inside.get(from).error("write FROM before FOR");
    }
    List<Token> arguments = new ArrayList<>();
    for (Token token : inside) {
      if (token.is("for") && from < 0) {
        arguments.addAll(List.of(comma(token), token.as(Kind.NUMBER, "1")));
      }
      arguments.add(token.is("from", "for", "placing") ? comma(token) : token);
    }
    return arguments;
  }

  /** A call with what follows the separator as its first argument. */
  private void reversed(Token name, Token group, List<Token> inside, int separator) {
    List<Token> after = inside.subList(separator + 1, inside.size());
    if (separator <= 0) {
      addCall(name, group, after);
    } else {
      addCall(name, group, after, inside.subList(0, separator));
    }
  }

  private void addCall(Token name, Token group, List<Token> first, List<Token> second) {
    addCall(
        name,
        group,
        Stream.of(first, List.of(comma(group)), second).flatMap(List::stream).toList());
  }

  private void addCall(Token name, Token group, List<Token> arguments) {
    done.add(name);
    done.add(group.holding(arguments));
  }

  private void addKeywords(Token place, String words) {
    Stream.of(words.split(" ", -1)).forEach(word -> done.add(place.as(Kind.KEYWORD, word)));
  }

  private static Token comma(Token place) {
    return place.as(Kind.SYMBOL, ",");
  }

  private static int find(List<Token> tokens, String word) {
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.get(i).is(word) && !Token.at(tokens, i - 1).is(".")) {
        return i;
      }
    }
    return -1;
  }
}
