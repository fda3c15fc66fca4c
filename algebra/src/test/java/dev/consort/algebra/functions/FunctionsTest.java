package dev.consort.algebra.functions;

import static dev.consort.algebra.functions.Functions.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class FunctionsTest {
  private static final Expr INT = new Expr.Field(0, 0, Type.INT);
  private static final Expr TEXT = new Expr.Field(0, 1, Type.TEXT);
  private static final Expr PRICE = new Expr.Field(0, 2, Type.decimal(15, 2));
  private static final Expr DAY = new Expr.Field(0, 3, Type.DATE);
  private static final Expr SUM = new Expr.Field(0, 4, Type.decimal(38, 2));

  @Test
  void decimalsGrowToHoldTheirResults() {
    assertThat(call("-", Expr.of(1), PRICE).type()).isEqualTo(Type.decimal(16, 2));
    assertThat(call("*", PRICE, PRICE).type()).isEqualTo(Type.decimal(30, 4));
    assertThat(call("/", PRICE, INT).type()).isEqualTo(Type.decimal(29, 16));
    Expr ratio = call("/", SUM, SUM);
    assertThat(call("*", ratio, ratio).type()).isEqualTo(Type.decimal(38, 16));
  }

  @Test
  void aColumnIsComparedWithAPlainLiteral() {
    Expr cutoff =
        call("-", call("date", Expr.of("1998-12-01")), call("interval", Expr.of("90 days")));
    assertThat(call("<=", DAY, cutoff))
        .isEqualTo(
            Expr.test(
                Function.LESS_OR_EQUAL,
                DAY,
                new Expr.Literal(LocalDate.of(1998, 9, 2), Type.DATE)));
    assertThat(call("=", PRICE, call("+", Expr.of(1), Functions.number(new BigDecimal("0.5")))))
        .isEqualTo(
            Expr.test(
                Function.EQUAL, PRICE, new Expr.Literal(new BigDecimal("1.50"), PRICE.type())));
  }

  @Test
  void typesAndConstantsRuleOutFailure() {
    assertThat(
            List.of(
                call("/", INT, Expr.of(2)),
                call("/", PRICE, Expr.of(7)),
                call("*", PRICE, call("-", Expr.of(1), PRICE)),
                call("+", call("*", call("year", DAY.finite()), Expr.of(100)), call("month", DAY)),
                call("=", call("year", DAY), Expr.of(2026)),
                call("+", DAY, call("interval", Expr.of("1 year"))),
                call("<", SUM, call("/", PRICE, Expr.of(7))),
                call("like", TEXT, Expr.of("a%")),
                call("to_char", DAY, Expr.of("Mon YYYY HH12"))))
        .noneMatch(Expr::canFail);
    assertThat(
            List.of(
                call("/", INT, Expr.of(-1)),
                call("/", Expr.of(1), Expr.of(0)),
                call("+", INT, Expr.of(1)),
                call("*", SUM, PRICE),
                call("year", DAY),
                call("to_int", TEXT)))
        .allMatch(Expr::canFail);
  }

  @Test
  void aMismatchNamesItsCause() {
    refused("`+` cannot be applied to int and text", "+", INT, TEXT);
    refused("cannot compare int with text", "=", INT, Expr.of("5"));
    refused("unknown function `lenght`", "lenght", TEXT);
    refused("`length` takes 1 argument, not 2", "length", TEXT, TEXT);
    refused("`now` is not supported", "NOW");
    refused("\"2026-02-30\" is not a valid date", "<", DAY, Expr.of("2026-02-30"));
    refused("the unit of `date_trunc` must be a constant", "date_trunc", TEXT, DAY);
    refused("`TZ` is not supported in the format", "to_char", DAY, Expr.of("YYYY TZ"));
    refused("must not end with its escape", "like", TEXT, Expr.of("a\\"));
    refused("invalid regular expression \"(a\"", "~", TEXT, Expr.of("(a"));
    refused("invalid regular expression \"[z-a]\"", "~", TEXT, Expr.of("[z-a]"));
    refused("`\\1` is not supported", "~", TEXT, Expr.of("(a)\\1"));
    refused("`(?=` is not supported", "~", TEXT, Expr.of("a(?=b)"));
    refused("has no group 2", "extract", TEXT, Expr.of("(a)"), Expr.of(2));
  }

  @Test
  void theReferenceListsEveryFunction() throws IOException {
    String page = Files.readString(Path.of("../docs/functions.md")).toLowerCase(Locale.ROOT);
    assertThat(Functions.names())
        .filteredOn(name -> name.matches("[a-z0-9_]+"))
        .allMatch(name -> Pattern.compile("[` ]" + name + "[`( ]").matcher(page).find());
  }

  private static void refused(String message, String name, Expr... arguments) {
    assertThatThrownBy(() -> call(name, arguments))
        .isInstanceOf(MismatchException.class)
        .hasMessageContaining(message);
  }
}
