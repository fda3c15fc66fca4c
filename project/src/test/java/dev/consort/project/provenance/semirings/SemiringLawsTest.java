package dev.consort.project.provenance.semirings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.project.provenance.Fact;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SemiringLawsTest {
  private static final int TRIALS = 200;
  private final Random random = new Random(1);

  @ParameterizedTest
  @EnumSource(Model.class)
  void modelsAreCommutativeSemirings(Model model) {
    assertLaws(model, () -> sum(model, trees()));
  }

  @ParameterizedTest
  @EnumSource(Measure.class)
  void measuresAreCommutativeSemirings(Measure measure) {
    assertLaws(
        measure,
        () ->
            switch (measure) {
              case CONFIDENCE -> new Amount(BigDecimal.valueOf(random.nextInt(11), 1));
              default -> random.nextInt(6) == 0 ? Amount.INFINITE : Amount.of(random.nextInt(5));
            });
  }

  @ParameterizedTest
  @EnumSource(Model.class)
  void eachModelIsTheImageOfThePolynomial(Model model) {
    for (int trial = 0; trial < TRIALS; trial++) {
      List<List<Variable>> left = trees();
      List<List<Variable>> right = trees();
      Polynomial product =
          Model.POLYNOMIAL.times(sum(Model.POLYNOMIAL, left), sum(Model.POLYNOMIAL, right));
      assertThat(model.times(sum(model, left), sum(model, right)).terms())
          .isEqualTo(image(model, product));
    }
  }

  @Test
  void thePolynomialKeepsCoefficientsAndPowers() {
    Polynomial both = Model.POLYNOMIAL.plus(Polynomial.of(variable(0)), Polynomial.of(variable(1)));
    assertThat(Model.POLYNOMIAL.times(both, both).terms())
        .hasToString(
            "{Monomial[powers={s(0)=2}]=1, Monomial[powers={s(1)=2}]=1, Monomial[powers={s(0)=1, s(1)=1}]=2}");
  }

  /** What the model forgets, by its definition. */
  private static Map<Monomial, BigInteger> image(Model model, Polynomial polynomial) {
    Map<Monomial, BigInteger> terms = new TreeMap<>();
    Set<Monomial> all = polynomial.terms().keySet();
    polynomial
        .terms()
        .forEach(
            (monomial, coefficient) -> {
              SortedMap<Variable, BigInteger> powers = new TreeMap<>(monomial.powers());
              if (model == Model.LINEAGE) {
                all.forEach(other -> powers.putAll(other.powers()));
              }
              if (model != Model.POLYNOMIAL && model != Model.BOOLEAN_POLYNOMIAL) {
                powers.replaceAll((variable, power) -> BigInteger.ONE);
              }
              boolean holdsAnother =
                  all.stream()
                      .anyMatch(
                          other ->
                              other.powers().size() < powers.size()
                                  && powers.keySet().containsAll(other.powers().keySet()));
              if (model != Model.POSBOOL || !holdsAnother) {
                terms.merge(new Monomial(powers), coefficient, BigInteger::add);
              }
            });
    if (model != Model.POLYNOMIAL && model != Model.TRIO) {
      terms.replaceAll((monomial, coefficient) -> BigInteger.ONE);
    }
    return terms;
  }

  private static <T> void assertLaws(Semiring<T> ring, Supplier<T> values) {
    for (int trial = 0; trial < TRIALS; trial++) {
      T a = values.get();
      T b = values.get();
      T c = values.get();
      for (BinaryOperator<T> operator : List.<BinaryOperator<T>>of(ring::plus, ring::times)) {
        assertThat(operator.apply(a, b)).isEqualTo(operator.apply(b, a));
        assertThat(operator.apply(a, operator.apply(b, c)))
            .isEqualTo(operator.apply(operator.apply(a, b), c));
      }
      assertThat(ring.plus(a, ring.zero())).isEqualTo(a);
      assertThat(ring.times(a, ring.one())).isEqualTo(a);
      assertThat(ring.times(a, ring.zero())).isEqualTo(ring.zero());
      assertThat(ring.times(a, ring.plus(b, c)))
          .isEqualTo(ring.plus(ring.times(a, b), ring.times(a, c)));
    }
  }

  private List<List<Variable>> trees() {
    return Stream.generate(
            () ->
                random.ints(random.nextInt(4), 0, 4).mapToObj(SemiringLawsTest::variable).toList())
        .limit(random.nextInt(4))
        .toList();
  }

  private static Polynomial sum(Model model, List<List<Variable>> trees) {
    return trees.stream()
        .map(tree -> tree.stream().map(Polynomial::of).reduce(model.one(), model::times))
        .reduce(model.zero(), model::plus);
  }

  private static Variable variable(long number) {
    return new Variable(new Fact("s", List.of(number)), 0);
  }
}
