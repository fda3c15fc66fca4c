package dev.consort.cli.project;

import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.values.Domain;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --now}. */
final class ClockOption {
  @Option(
      names = "--now",
      paramLabel = "TIME",
      description =
          "Set the clock that now() reads, as in '2026-01-31 12:00'. Default: the present.")
  @Nullable String time;

  /** A time with no offset is in the project's zone. */
  WriteOptions addTo(WriteOptions options, Settings settings) {
    if (time == null) {
      return options;
    }
    Object parsed = Domain.of(Type.timestamptz(settings.types().timeZone())).parse(time);
    OffsetDateTime instant = (OffsetDateTime) parsed;
    if (instant.getYear() < 1 || instant.getYear() > 9999) {
      throw Problem.of(Problem.Category.INPUT, "--now takes a time in the years 1 to 9999")
          .exception();
    }
    return options.at(instant.toInstant());
  }
}
