package dev.consort.cli.join;

import dev.consort.algebra.Type;
import dev.consort.algebra.values.Infinite;
import dev.consort.join.files.KeyNumbers;
import dev.consort.project.sources.cells.Misfit;
import dev.consort.project.sources.cells.TypedCells;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Reads a key as a source's timestamps are read, and gives its seconds since 1970 in UTC. */
record SourceTimes(TypedCells cells) implements KeyNumbers {
  @Override
  public @Nullable String respell(String cell, boolean isLiteral) throws Unreadable {
    try {
      if (cells.value(cell, Type.TIMESTAMP, isLiteral) instanceof LocalDateTime time) {
        if (Infinite.of(time) != null) {
          throw new Unreadable("is infinite, and so is near no other time", "");
        }
        Instant instant = time.toInstant(ZoneOffset.UTC);
        return BigDecimal.valueOf(instant.getEpochSecond())
            .add(BigDecimal.valueOf(instant.getNano(), 9))
            .toPlainString();
      }
      return null;
    } catch (Misfit misfit) {
      throw new Unreadable(String.valueOf(misfit.getMessage()), misfit.help());
    }
  }
}
