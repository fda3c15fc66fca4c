package dev.consort.cli.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.errors.Problem;
import dev.consort.cli.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Programs depend on these names, so none comes, goes or changes without the manual. */
class ErrorCodesTest {
  @Test
  void theManualListsExactlyTheCategoriesAndCodes() throws IOException {
    String page = Files.readString(Checkout.ROOT.resolve("docs/errors.md"));
    Stream<Enum<?>> constants =
        Stream.concat(Stream.of(Problem.Category.values()), Stream.of(Problem.Code.values()));

    assertThat(
            Pattern.compile("(?m)^\\| `(\\w+)`").matcher(page).results().map(row -> row.group(1)))
        .containsExactlyInAnyOrderElementsOf(
            constants
                .filter(constant -> constant != Problem.Code.GENERAL)
                .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                .toList());
  }
}
