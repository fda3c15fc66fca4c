package dev.consort.sql.syntax;

import dev.consort.sql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Gives casts and typed literals one spelling, with the type as a string.
 *
 * <pre>
 * x::double precision       x :: 'double precision'
 * CAST(x AS numeric(9, 2))  (x) :: 'numeric(9,2)'
 * DATE '2026-01-31'         '2026-01-31' :: 'date'
 * INTERVAL '3' MONTH        '3 month' :: 'interval'
 * </pre>
 */
final class TypeNames {
  private static final String[] UNITS = {"year", "month", "day", "hour", "minute", "second"};
  private static final String[] LITERAL_TYPES = {
    "date",
    "timestamp",
    "timestamptz",
    "time",
    "interval",
    "text",
    "numeric",
    "decimal",
    "int",
    "integer",
    "bigint",
    "float",
    "float8",
    "bool",
    "boolean",
    "varchar"
  };

  private final List<Token> tokens;
  private final List<Token> done = new ArrayList<>();
  private int position;

  private TypeNames(List<Token> tokens) {
    this.tokens = tokens;
  }

  static List<Token> respell(List<Token> tokens) {
    TypeNames names = new TypeNames(tokens);
    while (names.position < tokens.size()) {
      names.step();
    }
    return names.done;
  }

  private void step() {
    Token token = peek(0);
    if (token.is("::")) {
      position++;
      castTo(token, type(token));
    } else if (token.is("cast") && peek(1).is("(")) {
      cast(token, peek(1));
      position += 2;
    } else if (token.is(LITERAL_TYPES)
        && (peek(1).kind() == Kind.STRING
            || (peek(1).is("with", "without") && peek(2).is("time")))) {
      literal(type(token));
    } else {
      done.add(token);
      position++;
    }
  }

  private void cast(Token word, Token group) {
    List<Token> inside = group.inside();
    int as = inside.size() - 1;
    while (as > 0 && !inside.get(as).is("as")) {
      as--;
    }
    if (as <= 0) {
      throw word.error("expected `CAST(value AS type)`");
    }
    TypeNames rest = new TypeNames(inside.subList(as + 1, inside.size()));
    Token type = rest.type(inside.get(as));
    if (rest.position < rest.tokens.size()) {
      throw rest.peek(0).error("expected `)` after the type");
    }
    done.add(group.holding(inside.subList(0, as)));
    castTo(word, type);
  }

  private void literal(Token type) {
    Token value = peek(0);
    position++;
    if (type.text().equals("interval") && peek(0).is(UNITS)) {
      if (!value.text().matches(" *[-+]?\\d+ *") || peek(1).is("to")) {
        throw peek(0).unsupported("a unit after an interval that is not a whole number");
      }
      value = value.as(Kind.STRING, value.text().strip() + " " + peek(0).text());
      position++;
    }
    done.add(value);
    castTo(type, type);
  }

  private void castTo(Token operator, Token type) {
    done.add(operator.as(Kind.SYMBOL, "::"));
    done.add(type);
  }

  private Token type(Token after) {
    Token first = peek(0);
    if (!first.isWordOrName()) {
      throw after.error("expected a type");
    }
    position++;
    StringBuilder name = new StringBuilder(first.text());
    if ((first.is("double") && peek(0).is("precision")) || peek(0).is("varying")) {
      name.append(' ').append(tokens.get(position++).text());
    }
    if (peek(0).is("(")) {
      List<Token> parameters = tokens.get(position++).inside();
      name.append(parameters.stream().map(Token::text).collect(Collectors.joining("", "(", ")")));
    }
    if (peek(0).is("with", "without") && peek(1).is("time") && peek(2).is("zone")) {
      name.append(peek(0).is("with") ? " with time zone" : "");
      position += 3;
    }
    if (peek(0).is("[")) {
      throw peek(0).unsupported("an array type");
    }
    return first.as(Kind.STRING, name.toString());
  }

  private Token peek(int ahead) {
    return Token.at(tokens, position + ahead);
  }
}
